// Package quarantine takes skills in and keeps them where no agent loads them.
//
// A [Finder] locates the skills of a folder, a Markdown file or an archive, and
// reads each once into a [skill.Bundle]. It follows no link out of a skill,
// opens no device or pipe, and stays within [skill.Limits]. What it does not
// read, it records in the bundle as a [skill.Omission].
//
// A [Store] keeps each bundle as one packed file, named by its digest, next to
// a SQLite ledger. The ledger's entries are append-only and hash-chained; its
// other tables hold the present state of each [Case] and [Delivery]. Any number
// of processes may share a store.
package quarantine
