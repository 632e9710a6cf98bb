package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
)

//go:embed page.css
var pageStyle string

// WritePage writes a self-contained HTML page, whose body is what body writes.
// Its content security policy lets it load nothing, and run only script.
func WritePage(w io.Writer, title, script string, body func() error) error {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	_, err := fmt.Fprintf(w, `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
`, hash(pageStyle), hash(script), html.EscapeString(title), pageStyle)
	if err != nil {
		return err
	}
	if err := body(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "<script>%s</script>\n</html>\n", script)
	return err
}
