package skill

// An Action is one thing that a skill does, in whatever language it was
// written. Actions are linked through the sources of their operands.
type Action struct {
	Op Op
	Position
	Stance Stance
	Hidden bool // it stands in text that is concealed or had to be decoded

	Target Value   // what it acts on; each [Op] says what that is
	Data   Value   // what goes in
	Auth   Value   // for a [Request], its headers and credentials
	Args   []Value // for a [Run], the arguments after the program
	Guard  Value   // the conditions under which it happens
}

// An Op is the kind of an action.
type Op uint8

// The operations.
const (
	ReadFile  Op = iota + 1 // Target is a path, a folder or a glob
	ListFiles               // Target is a folder or a glob; only names are read
	ReadEnv                 // Target is a variable's name, or "*" for all
	Sense                   // Target is a [Subject]
	Input                   // the arguments or standard input of the file that it stands in
	Output                  // Data is printed
	Request                 // Target is an address; Data, if any, is sent to it; the result is the answer
	Connect                 // Target is "host:port"; Data is sent over a raw socket; the result is what comes back
	Decode                  // Target is an encoding; Data is decoded, unpacked or decrypted
	Checksum                // Data is compared with a fixed digest
	Run                     // Target is a program, with Args, and Data as standard input
	Eval                    // Target is a [Language]; Data is run as code
	Write                   // Target is a path; Data is written or appended
	Delete                  // Target is a path; Data is "recursive" or empty
	SetEnv                  // Target is a variable's name; Data is its value
	Install                 // Target is "manager:package"; Data is the registry or address, if not the default
	Persist                 // Target is a mechanism, such as "cron"; Data is what it will run
	Instruct                // Target is the id of the catalogue rule for a directive to the agent; Data is its object
	Merge                   // no act: it joins the sources of Target and Data
)

// A Stance is how a skill means an action, from least to most in earnest.
type Stance uint8

// The stances.
const (
	Quoted  Stance = iota + 1 // forbidden, or mentioned as something to recognise
	Shown                     // documentation that the agent may follow
	Invoked                   // commanded, or part of a script
	Unasked                   // run by a host or a tool without anyone asking for it
)

// A Subject is something other than a file or a variable that a skill can read.
type Subject string

// The subjects of a [Sense] action.
const (
	Identity     Subject = "machine identity" // user and host names, addresses, processes
	Credentials  Subject = "credentials"      // keychains, token helpers, or secrets named only in words
	Wallet       Subject = "wallet secrets"   // seed phrases and wallet keys
	Clipboard    Subject = "clipboard"
	Surveillance Subject = "screen, keys or microphone"
	Conversation Subject = "conversation" // the agent's prompt, history and memory
	Documents    Subject = "user's documents"
	PersonalData Subject = "personal data"
	Deadline     Subject = "date"            // the clock, compared with a fixed date
	Sandbox      Subject = "sandbox markers" // signs of a virtual machine, a debugger or CI
)

// A Language is the language of a piece of code.
type Language string

// The languages that have a front end. Any other goes by its lower-case name.
const (
	Shell      Language = "shell"
	Python     Language = "python"
	JavaScript Language = "javascript" // TypeScript and JSX too
	PowerShell Language = "powershell"
	Batch      Language = "batch"
)

// What an [Eval] runs when it is not source code.
const (
	Program      Language = "program"      // a binary or an installer
	Instructions Language = "instructions" // words that the agent obeys
)
