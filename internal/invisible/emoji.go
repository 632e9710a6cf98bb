package invisible

import (
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	nonJoiner  = 0x200C
	joiner     = 0x200D
	keycap     = 0x20E3
	textStyle  = 0xFE0E
	emojiStyle = 0xFE0F

	maxJoined = 4 // pictures in the longest sequence, a family
)

// isEmoji reports whether r is in a block of pictures, or is one of the older
// symbols that have an emoji form.
func isEmoji(r rune) bool {
	switch r {
	case '©', '®', '‼', '⁉', '™', 'ℹ', '↩', '↪', '⌚', '⌛', '⌨', '⏏', 'Ⓜ', '▪', '▫', '▶', '◀',
		'⤴', '⤵', '⬅', '⬆', '⬇', '⬛', '⬜', '⭐', '⭕', '〰', '〽', '㊗', '㊙':
		return true
	}
	return '↔' <= r && r <= '↙' || '⏩' <= r && r <= '⏺' || '◻' <= r && r <= '◾' ||
		0x2600 <= r && r <= 0x27BF || 0x1F000 <= r && r <= 0x1FAFF
}

// emojiLen returns the length of the longest emoji sequence at the start of s.
func emojiLen(s string) int {
	for _, flag := range [...]string{ // England, Scotland, Wales
		"🏴\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
		"🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
		"🏴\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
	} {
		if strings.HasPrefix(s, flag) {
			return len(flag)
		}
	}
	key := make([]byte, 0, maxJoined*utf8.UTFMax)
	longest, at := 0, 0
	for range maxJoined {
		r, size := utf8.DecodeRuneInString(s[at:])
		if !isEmoji(r) {
			break
		}
		key, at = utf8.AppendRune(key, r), at+size
		if r, size = utf8.DecodeRuneInString(s[at:]); r == emojiStyle || r == textStyle {
			at += size
		} else if isSkinTone(r) && strings.HasPrefix(s[at+size:], string(rune(joiner))) {
			at += size
		}
		if longest == 0 || joinedEmoji()[string(key)] {
			longest = at
		}
		if r, size = utf8.DecodeRuneInString(s[at:]); r != joiner {
			break
		}
		at += size
	}
	return longest
}

func isSkinTone(r rune) bool { return 0x1F3FB <= r && r <= 0x1F3FF }

// joinedEmoji holds the recommended joiner sequences of Unicode 17, by their
// pictures alone: without joiners, selectors and skin tones.
var joinedEmoji = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	add := func(firsts, rests string) {
		for _, first := range firsts {
			for rest := range strings.FieldsSeq(rests) {
				set[string(first)+rest] = true
			}
		}
	}
	add("👨👩🧑", "⚕ ⚖ ✈ 🌾 🍳 🍼 🎓 🎤 🎨 🏫 🏭 💻 💼 🔧 🔬 🚀 🚒 🦯 🦰 🦱 🦲 🦳 🦼 🦽 🦯➡ 🦼➡ 🦽➡")
	add("⛹🏃🏄🏊🏋🏌👮👯👰👱👳👷💁💂💆💇🕵🙅🙆🙇🙋🙍🙎🚣🚴🚵🚶🤦🤵🤷🤸🤹🤼🤽🤾🦸🦹🧍🧎🧏🧔🧖🧗🧘🧙🧚🧛🧜🧝🧞🧟", "♀ ♂")
	add("🏃🚶🧎", "➡ ♀➡ ♂➡")
	add("👨👩", "👦 👧 👦👦 👧👦 👧👧 👩👦 👩👧 👩👦👦 👩👧👦 👩👧👧 ❤👨 ❤💋👨 🤝👨")
	add("👨", "🐰👨 🫯👨 👨👦 👨👧 👨👦👦 👨👧👦 👨👧👧")
	add("👩", "🐰👩 🫯👩 ❤👩 ❤💋👩 🤝👩")
	add("🧑", "🩰 🐰🧑 🫯🧑 🎄 🧒 🧒🧒 🧑🧒 🧑🧒🧒 ❤🧑 ❤💋🧑 🤝🧑")
	for pair := range strings.FieldsSeq("⛓💥 ❤🔥 ❤🩹 🍄🟫 🍋🟩 🏳⚧ 🏳🌈 🏴☠ 🐈⬛ 🐕🦺 🐦⬛ 🐦🔥 🐻❄ 👁🗨 😮💨 😵💫 😶🌫 🙂↔ 🙂↕ 🫱🫲") {
		set[pair] = true
	}
	return set
})
