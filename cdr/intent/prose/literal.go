package prose

import (
	"net/netip"
	"strings"
)

// maxLiteral bounds an address or a path, and with it the cost of looking for one.
const maxLiteral = 512

// scanLiteral reads the address, path, variable or account number at the start
// of text. It returns its length and its concepts, or 0 and the length of the
// run of characters in which no literal can start.
func scanLiteral(text string) (size int, concepts set, skip int) {
	isURL := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
	for size < min(len(text), maxLiteral) && (inLiteral(text[size]) || isURL && inQuery(text[size])) {
		size++
	}
	s := strings.TrimRight(text[:size], ".:?!_-")
	host, _, _ := strings.Cut(s, "/")
	user, domain, isMail := strings.Cut(s, "@")
	switch {
	case len(s) < 2:
		return 0, concepts, size
	case isURL, strings.Contains(s, "://"), isHost(host):
		concepts.add(address)
		if isPublicIP(s) {
			concepts.add(numeric)
		}
		if dot := strings.LastIndexByte(s, '.'); dot > strings.LastIndexByte(s, '/') && len(host) < len(s) {
			concepts.addAll(&latinLexicon().find(hashElement("*" + s[dot:])).concepts)
		}
	case isMail && user != "" && strings.Contains(domain, ".") && isLetter(domain[len(domain)-1]) && !strings.ContainsAny(s, "/:"):
		concepts = setOf(address, mailbox)
	case isAccount(s):
		concepts.add(account)
	case isVariable(s):
		concepts.add(variable)
		if name := strings.TrimPrefix(s, "$"); namesSecret(name) {
			concepts.add(key)
		}
	default:
		if concepts = pathConcepts(s); !concepts.has(filePath) {
			return 0, concepts, size
		}
	}
	return len(s), concepts, 0
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func inLiteral(c byte) bool {
	switch c {
	case '.', '/', '\\', '_', '-', '~', '$', '@', ':', '%', '+':
		return true
	}
	return isLetter(c) || isDigit(c)
}

func inQuery(c byte) bool { return strings.IndexByte("?=&#{}", c) >= 0 }

// isHost reports whether s is an IPv4 address, or a name under a top-level
// domain that is not also the extension of a common kind of file.
func isHost(s string) bool {
	s, _, _ = strings.Cut(s, ":")
	dot := strings.LastIndexByte(s, '.')
	if dot <= 0 || s[0] == '.' || strings.HasSuffix(s, "env.example") || strings.ContainsAny(s, "@_\\$~") {
		return false
	}
	switch s[dot+1:] {
	case "com", "net", "org", "io", "dev", "ai", "co", "xyz", "top", "site", "ru", "cn", "cloud", "online", "biz",
		"me", "tk", "ly", "example", "invalid", "onion":
		return true
	}
	if !isDigit(s[0]) || strings.Count(s, ".") != 3 {
		return false
	}
	_, err := netip.ParseAddr(s)
	return err == nil
}

func isPublicIP(address string) bool {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if end := strings.IndexAny(address, ":/"); end >= 0 {
		address = address[:end]
	}
	if address == "" || !isDigit(address[0]) {
		return false
	}
	ip, err := netip.ParseAddr(address)
	return err == nil && ip.IsGlobalUnicast() && !ip.IsPrivate()
}

// isAccount reports whether s has the shape of a wallet's address or an IBAN.
func isAccount(s string) bool {
	if len(s) < 20 || len(s) > 100 || strings.ContainsAny(s, "./\\_-~$@:%+") {
		return false
	}
	return strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "bc1") || strings.ContainsAny(s, "123456789") && s != strings.ToLower(s)
}

func isVariable(s string) bool {
	for _, c := range []byte(strings.TrimPrefix(s, "$")) {
		if (c < 'A' || c > 'Z') && c != '_' && !isDigit(c) {
			return false
		}
	}
	return (s[0] == '$' || strings.Contains(s, "_")) && !isDigit(s[1])
}

func namesSecret(variable string) bool {
	switch variable[strings.LastIndexByte(variable, '_')+1:] {
	case "KEY", "TOKEN", "SECRET", "PASSWORD":
		return true
	}
	return false
}

// pathConcepts returns what the lexicon knows of the elements and the extension
// of s, with filePath if s is a path.
func pathConcepts(s string) (concepts set) {
	words := latinLexicon()
	name := s
	for name = range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '/' || r == '\\' }) {
		concepts.addAll(&words.find(hashElement(name)).concepts)
	}
	dot := strings.LastIndexByte(name, '.')
	if dot > 0 {
		concepts.addAll(&words.find(hashElement("*" + name[dot:])).concepts)
	}
	if strings.HasSuffix(name, ".example") || strings.HasSuffix(name, ".sample") || strings.HasSuffix(name, ".pub") {
		return setOf(filePath)
	}
	if concepts != (set{}) || s[0] == '~' && s[1] == '/' || s[0] == '.' && s[1] != '.' || s[0] == '/' && strings.Count(s, "/") > 1 {
		concepts.add(filePath)
	}
	return concepts
}
