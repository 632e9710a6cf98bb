package source

import (
	"net/netip"
	"net/url"
	"testing"
)

// The guard does no I/O, so none of these addresses is contacted.
func TestGuardURL(t *testing.T) {
	open := newGuard([]string{"Mirror.test", "127.0.0.1:8080", "[::1]"}, nil)
	narrow := newGuard([]string{"mirror.test"}, []string{"example.com"})
	for _, tt := range []struct {
		guard   guard
		allowed bool
		urls    []string
	}{
		{open, true, []string{"https://example.com/a", "https://example.com:8443", "https://mirror.test", "http://127.0.0.1:8080", "http://[::1]:1"}},
		{open, false, []string{
			"http://example.com", "http://mirror.test", "ftp://example.com", "https:///a", "http://127.0.0.1:8081",
			"https://localhost", "https://a.LOCALHOST.", "https://10.0.0.1", "https://169.254.0.1", "https://[fe80::1%25eth0]",
			"https://[::ffff:10.0.0.1]", "https://2130706433", "https://0x7f.1", "https://0177.0.0.01", "https://１０.0.0.１",
		}},
		{narrow, true, []string{"https://example.com", "https://EXAMPLE.com./a"}},
		{narrow, false, []string{"https://a.example.com", "https://example.com.test", "https://example.com@other.test", "https://mirror.test"}},
	} {
		for _, text := range tt.urls {
			u, err := url.Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			if err := tt.guard.checkURL(u); (err == nil) != tt.allowed {
				t.Errorf("%s: got %v, want allowed to be %t", text, err, tt.allowed)
			}
		}
	}
}

func TestGuardIP(t *testing.T) {
	for text, want := range map[string]bool{
		"11.0.0.1": true, "2600::1": true, "::ffff:11.0.0.1": true, "64:ff9b::11.0.0.1": true,
		"127.0.0.2": false, "0.0.0.0": false, "10.1.2.3": false, "172.16.0.1": false, "192.168.0.1": false,
		"100.64.0.1": false, "169.254.0.1": false, "224.0.0.1": false, "::": false, "::1": false, "fd00::1": false,
		"fe80::1": false, "::ffff:127.0.0.1": false, "64:ff9b::10.0.0.1": false, "2002:a00:1::": false,
	} {
		if err := newGuard(nil, nil).checkIP("example.com", netip.MustParseAddr(text)); (err == nil) != want {
			t.Errorf("%s: got %v, want allowed to be %t", text, err, want)
		}
	}
}
