// Package skill is the vocabulary that the stages of the pipeline share: the
// [Bundle] that was read, the [Action] values that describe its behaviour, and
// the [Result] of examining it. It imports no other package of this module.
//
// Every string that comes from a skill (a path, a name, an excerpt, a host) is
// hostile. This package stores such strings as they are; whatever displays one
// escapes it.
package skill
