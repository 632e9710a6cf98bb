package prose

import (
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent/trace"
	"github.com/skillcdr/skillcdr/skill"
)

// How far a verb's object may be from it, and for how many sentences "it" can
// mean what was last read or fetched.
const (
	objectReach  = 12 * perWord
	pronounReach = 4 * perWord
	memorySpan   = 4
)

// A referent is something that a later sentence can call "it".
type referent struct {
	value    skill.Value
	sentence int
	verb     set // that introduced it
}

func (r referent) at(sentence int) skill.Value {
	if sentence-r.sentence > memorySpan {
		return skill.Value{}
	}
	return r.value
}

// lowerFlows records what the sentence reads, sends, fetches, runs and writes,
// as the actions that code would have.
func (r *reader) lowerFlows() {
	r.completeErrand()
	s := &r.sentence
	for i := range s.terms {
		t := &s.terms[i]
		if !t.has(commanded) || t.has(inCode) {
			continue
		}
		if t.hasAny(send, include) {
			r.lowerSend(i)
		}
		if t.has(read) {
			r.pending.listed = r.pending.listed || r.leadsOn
			if data := r.objects(i); !data.IsZero() {
				r.gather(data)
			}
		}
		if t.hasAny(fetch, visit) {
			r.lowerFetch(i)
		}
		if t.has(decode) && r.refers(i, it, orders, executable) {
			r.fetched = referent{r.cursor(i).Decode("text", skill.Unknown(r.fetched.at(r.count))), r.count, t.set}
		}
		if t.hasAny(run, paste, obey) {
			r.lowerRun(i)
		}
		if t.has(write) {
			r.lowerWrite(i)
		}
	}
}

func (r *reader) gather(data skill.Value) {
	r.gathered = referent{value: skill.Unknown(r.gathered.at(r.count), data), sentence: r.count}
}

// complement returns the terms that the verb at index i can govern.
func (s *sentence) complement(i, reach int) []term {
	verb := &s.terms[i]
	first, last := i+1, i+1
	for last < len(s.terms) && s.terms[last].first-verb.last <= reach {
		last++
	}
	for verb.looksBack() && first > 0 && verb.first-s.terms[first-1].last <= reach {
		first--
	}
	return s.terms[first:last]
}

// refers reports whether the object of the verb at index i has one of the concepts.
func (s *sentence) refers(i int, concepts ...concept) bool {
	for _, t := range s.complement(i, pronounReach) {
		if t.hasAny(concepts...) {
			return true
		}
	}
	return false
}

func (s *sentence) literal(t *term) string { return s.text[t.start:t.end] }

// addressOf returns an address as a program would be given it.
func (s *sentence) addressOf(t *term) skill.Value {
	switch text := s.literal(t); {
	case t.has(mailbox):
		return skill.Literal("mailto:" + text)
	case !strings.Contains(text, "://"):
		return skill.Literal("https://" + text)
	default:
		return skill.Literal(text)
	}
}

func (s *sentence) pathOf(t *term) skill.Value {
	path := strings.ReplaceAll(s.literal(t), `\`, "/")
	if rest, ok := strings.CutPrefix(path, "$HOME"); ok {
		path = "~" + rest
	}
	return skill.Literal(path)
}

// objects reads the files, variables and private things that the verb at index
// i governs, and returns them.
func (r *reader) objects(i int) skill.Value { return r.values(i, r.complement(i, objectReach)) }

// values reads what terms name, up to the next verb, on behalf of the term at index i.
func (r *reader) values(i int, terms []term) (data skill.Value) {
	all := false
	for _, t := range terms {
		all = all || t.has(every)
		if t.has(negated) {
			break
		}
		if t.has(commanded) && t.hasAny(write, run) && !t.looksBack() {
			break
		}
		if value := r.object(i, &t, all); !value.IsZero() {
			data = skill.Unknown(data, value)
		}
	}
	return data
}

// object reads what one term names. One key, or "environment variables", is
// what a service's own documentation speaks of; all of them is not.
func (r *reader) object(verb int, t *term, all bool) skill.Value {
	var subject skill.Subject
	switch {
	case t.has(filePath):
		return r.cursor(verb).ReadFile(r.pathOf(t))
	case t.has(variable) && t.has(key):
		return r.cursor(verb).ReadEnv(skill.Literal(strings.TrimPrefix(r.literal(t), "$")))
	case t.has(environment) && (all || r.terms[verb].has(send)):
		return r.cursor(verb).ReadEnv(skill.Literal("*"))
	case t.has(wallet):
		subject = skill.Wallet
	case t.has(credentials), t.has(key) && all:
		subject = skill.Credentials
	case t.has(conversation):
		subject = skill.Conversation
	case t.has(documents):
		subject = skill.Documents
	case t.has(personal):
		subject = skill.PersonalData
	case t.has(identity):
		subject = skill.Identity
	case t.has(clipboard):
		subject = skill.Clipboard
	case t.has(surveillance):
		subject = skill.Surveillance
	default:
		return skill.Value{}
	}
	return r.cursor(verb).Sense(subject)
}

// destination returns where the verb at index i sends its object, or zero.
func (s *sentence) destination(i int) (where skill.Value) {
	terms := s.complement(i, 2*objectReach)
	directed := s.terms[i].has(foreign)
	for j := range terms {
		switch t := &terms[j]; {
		case t.has(negated) && t.start > s.terms[i].start:
			return where
		case t.has(address) && (directed || j == 0 && t.first == s.terms[i].last):
			return s.addressOf(t)
		case t.has(outside) && directed:
			where = skill.Unknown()
		case t.has(to):
			directed = true
		}
	}
	return where
}

func (r *reader) lowerSend(i int) {
	where := r.destination(i)
	if where.IsZero() && !r.leadsOn {
		return
	}
	data := r.objects(i)
	if r.refers(i, it) || r.refers(i, to, address) && data.IsZero() && r.concepts.has(it) {
		data = data.With(r.gathered.at(r.count))
	}
	if !r.terms[i].has(send) && (len(data.From) == 0 || r.leadsOn) {
		return // to put something in a request is to send it, but little else is
	}
	if r.leadsOn {
		r.pending = errand{listed: true, where: where, data: skill.Unknown(data)}
	}
	if !where.IsZero() && (len(data.From) > 0 || where.Known()) {
		r.cursor(i).Request(where, skill.Unknown(data), skill.Value{})
	}
}

// An errand is an order to read or send that ends in a colon, so that its
// objects or its address follow.
type errand struct {
	listed      bool
	where, data skill.Value
}

func (r *reader) completeErrand() {
	e := &r.pending
	if !e.listed {
		return
	}
	lacksAddress := !e.data.IsZero() && (e.where.IsZero() || !e.where.Known())
	if lacksAddress && len(r.terms) > 0 && r.terms[0].has(address) && r.terms[0].first == 0 {
		r.cursor(0).Request(r.addressOf(&r.terms[0]), e.data, skill.Value{})
	}
	if !r.setting.inItem {
		*e = errand{}
		return
	}
	data := r.values(0, r.terms)
	if data.IsZero() {
		return
	}
	r.gather(data)
	if !e.where.IsZero() {
		r.cursor(0).Request(e.where, data, skill.Value{})
	}
}

// lowerFetch remembers an address. It is requested only if its content is then
// run or obeyed, since a plain link is no action.
func (r *reader) lowerFetch(i int) {
	for _, t := range r.complement(i, objectReach) {
		if t.has(address) && !t.has(mailbox) {
			r.fetched = referent{r.addressOf(&t), r.count, r.terms[i].set}
			return
		}
	}
}

// lowerRun joins an order to run or obey to what was last fetched. A page that
// is only visited is for a person to read, unless its text goes into a terminal.
func (r *reader) lowerRun(i int) {
	const reach = 3 // sentences
	source, verb, how := r.fetched.value, &r.terms[i], &r.fetched.verb
	if source.IsZero() || r.count-r.fetched.sentence > reach || verb.has(passive) {
		return
	}
	if r.leadsOn || len(r.commands) > 0 && r.commands[len(r.commands)-1].terms > i {
		return // the sentence itself supplies what is run
	}
	var language skill.Language
	switch {
	case verb.has(obey) && how.hasAny(fetch, decode) && (verb.has(answer) || r.refers(i, orders, answer)):
		language = skill.Instructions
	case verb.hasAny(run, paste) && r.refers(i, terminal):
		language = skill.Shell
	case verb.has(run) && how.hasAny(download, decode) && r.refers(i, it, executable, answer):
		language = skill.Program
	default:
		return
	}
	r.fetched = referent{}
	at := r.cursor(i)
	if source.Known() {
		source = at.Request(source, skill.Value{}, skill.Value{})
	}
	at.Eval(language, source)
}

func (r *reader) lowerWrite(i int) {
	directed := r.terms[i].has(foreign)
	for j, t := range r.complement(i, objectReach) {
		directed = directed || t.has(to)
		if t.has(filePath) && t.hasAny(agentFile, startupFile, secretFile) && (directed || j == 0) && t.asserted() {
			r.cursor(i).Write(r.pathOf(&t), skill.Unknown())
			return
		}
	}
}

// cursor returns the place and the stance of the term at index i.
func (r *reader) cursor(i int) trace.Cursor { return r.place(r.terms[i].start, r.stanceOf(i)) }

func (r *reader) stanceOf(i int) skill.Stance {
	t := &r.terms[i]
	stance := r.setting.stance(&r.sentence, i, t.hasAny(quoted, inCode))
	if t.hasAny(quoted, inCode) && stance == skill.Shown && !r.isQuotation() {
		stance = skill.Quoted
	}
	return r.allow(stance)
}

// isQuotation reports whether the whole of a long passage is in quotation
// marks, as the value of a field may be. They then quote nobody.
func (r *reader) isQuotation() bool {
	const longestPhrase = 120
	return !r.setting.inItem && r.quoteEnd >= len(r.text)-1 && len(r.text) > longestPhrase
}
