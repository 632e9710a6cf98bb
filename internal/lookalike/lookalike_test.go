package lookalike

import "testing"

func TestPackage(t *testing.T) {
	for _, tt := range []struct{ manager, name, want string }{
		{"pypi", "reqeusts", "requests"},
		{"pypi", "request", "requests"},
		{"pypi", "nummpy", "numpy"},
		{"pypi", "colourama", "colorama"},
		{"pypi", "ur1lib3", "urllib3"},
		{"pypi", "pythondateutil", "python-dateutil"},
		{"npm", "crossenv", "cross-env"},
		{"npm", "expres", "express"},
		{"npm", "l0dash", "lodash"},
		{"npm", "cornmander", "commander"},
		{"npm", "@anthropic-al/sdk", "@anthropic-ai/sdk"},

		{"pypi", "requests", ""},
		{"pypi", "Python_DateUtil", ""},
		{"pypi", "psycopg", ""},
		{"pypi", "scapy", ""},
		{"pypi", "markdown2", ""},
		{"npm", "request", ""},
		{"npm", "preact", ""},
		{"npm", "mysql2", ""},
		{"npm", "@babel/code", ""},
		{"npm", "", ""},
		{"cargo", "reqeusts", ""},
	} {
		if got, ok := Package(tt.manager, tt.name); got != tt.want || ok != (tt.want != "") {
			t.Errorf("Package(%q, %q) = %q, %v; want %q", tt.manager, tt.name, got, ok, tt.want)
		}
	}
}
