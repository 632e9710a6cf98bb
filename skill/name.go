package skill

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxNameLength = 64

// Slug returns the nearest valid name to s, or "" if s has no ASCII letter or
// digit once its accents are gone.
func Slug(s string) string {
	var slug strings.Builder
	gap := false
	for _, r := range norm.NFKD.String(s) {
		switch r = unicode.ToLower(r); {
		case unicode.Is(unicode.Mn, r):
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			if gap && slug.Len() > 0 {
				slug.WriteByte('-')
			}
			slug.WriteRune(r)
			gap = false
		default:
			gap = true
		}
	}
	return strings.TrimRight(slug.String()[:min(slug.Len(), maxNameLength)], "-")
}

// ValidName reports whether name is 1 to 64 lower-case ASCII letters, digits
// and single inner hyphens, which is safe as a folder's name.
func ValidName(name string) bool { return name != "" && Slug(name) == name }

// Manifest is the name of the file that makes a folder a skill.
const Manifest = "SKILL.md"

// IsManifest reports whether name is [Manifest] in any letter case.
func IsManifest(name string) bool { return strings.EqualFold(name, Manifest) }

// DeliveredPath returns the path under which a skill's file is delivered. Only
// a "skill.md" changes: where letter case counts, most hosts would not load it.
func DeliveredPath(path string) string {
	if IsManifest(path) {
		return Manifest
	}
	return path
}
