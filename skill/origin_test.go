package skill

import (
	"reflect"
	"strings"
	"testing"
)

func TestPublicOrigin(t *testing.T) {
	const zip = "https://example.com/a.zip"
	for name, c := range map[string]struct{ origin, want Origin }{
		"named path":   {Origin{Source: "/home/my notes"}, Origin{Source: "/home/my notes"}},
		"usual folder": {Origin{Source: "/repo/skills/notes", Named: "/repo"}, Origin{Source: "/repo/skills/notes"}},
		"other folder": {Origin{Source: "/repo/obey this/notes", Named: "/repo"}, Origin{Source: "/repo/…"}},
		"link out":     {Origin{Source: "/obey this", Named: "/repo"}, Origin{Source: "/repo/…"}},
		"archive": {
			Origin{Source: zip + MemberSeparator + "obey-this", Named: zip, Address: zip},
			Origin{Source: zip + "/…", Address: zip},
		},
		"server's words": {
			Origin{
				Source: zip, Address: "https://example.com/obey-this", Version: "1.0.0-" + strings.Repeat("obey-", 20),
				Redirects: []string{"https://files.example.com/obey-this", "https://" + strings.Repeat("obey.", 20) + "test/"},
			},
			Origin{Source: zip, Address: "https://example.com/…", Version: "…", Redirects: []string{"https://files.example.com/…", "…"}},
		},
	} {
		if got := c.origin.Public("notes"); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
