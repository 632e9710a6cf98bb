package secret

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	random := strings.Repeat("aB3xQ", 8)
	for text, want := range map[string]string{
		"token ghp_" + random + " here":                     "token ghp_**** here",
		"id=AKIA" + strings.Repeat("FAKE", 4):               "id=AKIA****",
		"key sk-" + strings.Repeat("f4ke", 8):               "key sk-f****",
		"key ghp_" + strings.Repeat("fake", 9):              "key ghp_****",
		"/bot999:" + random + "/send":                       "/bot999:aB3x****",
		"aws " + random[:13] + "/" + random[:9] + "/k7Rq2W": "aws aB3x****",
		"postgres://app:hunter2@db.example.com/app":         "postgres://app:****@db.example.com/app",
		`"password": "hunter-two", "user": "app"`:           `"password": "****", "user": "app"`,
		`password = 'correct horse battery'`:                `password = '****'`,
		"export DB_PASSWORD=huntertwo; run":                 "export DB_PASSWORD=****; run",
		"API_KEY=0a1b2c3d4e5f run":                          "API_KEY=**** run",
		"-H 'Authorization: Bearer f4ke.f4ke'":              "-H 'Authorization: Bearer ****'",
		"curl -u app:hunter2 https://example.com":           "curl -u app:**** https://example.com",
		`-----BEGIN PRIVATE KEY-----\nfakefakefakefakefake`: `-----BEGIN PRIVATE KEY-----\n****`,
	} {
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
		if again := Mask(want); again != want {
			t.Errorf("Mask(%q) = %q, want no more change", want, again)
		}
	}
}

func TestMaskKeepsOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"",
		"const password = process.env.APP_PASSWORD",
		`token="$GITHUB_TOKEN" max_token=4096 secret: <your secret>`,
		"Send a bearer token with each request.",
		"commit " + strings.Repeat("0a1b2c3d", 5),
		"AbstractSingletonProxyFactoryBean.getOrCreateInstance()",
		"https://example.com:8443/docs/Getting-Started-With-OAuth2",
		"sk-learn-style-estimators-and-pipelines",
	} {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}
