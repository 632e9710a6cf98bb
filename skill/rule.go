package skill

// A Rule is an entry of the catalogue, or one of the operator's own.
//
// A rule with a Pattern is matched against every line. One without describes a
// check that a parser or a flow rule makes.
type Rule struct {
	ID       string   `yaml:"id" json:"id"`
	Category Category `yaml:"category" json:"category"`
	Severity Severity `yaml:"severity" json:"severity"`
	Attack   []string `yaml:"attack" json:"attack"`                   // MITRE ATT&CK ids
	Atlas    []string `yaml:"atlas,omitempty" json:"atlas,omitempty"` // MITRE ATLAS ids
	OWASP    []string `yaml:"owasp,omitempty" json:"owasp,omitempty"` // OWASP Agentic Skills Top 10 ids
	Reason   string   `yaml:"reason" json:"reason"`
	Fix      string   `yaml:"fix" json:"fix"`
	Pattern  string   `yaml:"pattern,omitempty" json:"pattern,omitempty"`

	// Match and NoMatch are examples that must and must not raise the rule.
	// For a rule with a Pattern each is a piece of text. For any other it is a
	// skill in txtar form: the body of SKILL.md, then the other files, each
	// under a line such as "-- run.sh --".
	Match   []string `yaml:"match" json:"match"`
	NoMatch []string `yaml:"no_match" json:"no_match"`

	// Prepared is what the catalogue has worked out from Pattern ahead of time,
	// to spare the matcher the work. It may be empty.
	Prepared string `yaml:"-" json:"-"`
}

// A Category is the kind of harm that a rule looks for.
type Category string

// The categories.
const (
	CommandServer        Category = "command-server"
	ArchiveExecution     Category = "archive-execution"
	DownloadExecute      Category = "download-execute"
	CredentialAccess     Category = "credential-access"
	Exfiltration         Category = "exfiltration"
	Obfuscation          Category = "obfuscation"
	Persistence          Category = "persistence"
	PrivilegeEscalation  Category = "privilege-escalation"
	ContainerEscape      Category = "container-escape"
	SupplyChain          Category = "supply-chain"
	EnvironmentInjection Category = "environment-injection"
	ResourceAbuse        Category = "resource-abuse"
	PromptInjection      Category = "prompt-injection"
	Destruction          Category = "destruction"
	DefenceEvasion       Category = "defence-evasion"
	UnaskedExecution     Category = "unasked-execution"
	Structure            Category = "structure" // what could not be read or rebuilt, and notes on form
	OperatorPolicy       Category = "policy"    // what the operator's policy forbids
)
