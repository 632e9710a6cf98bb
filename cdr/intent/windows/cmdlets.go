package windows

import (
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// arguments are what follows a cmdlet's name.
type arguments []skill.Value

// named returns the value after the first of the named parameters that is present.
func (args arguments) named(names ...string) skill.Value {
	for i := 1; i < len(args); i++ {
		if slices.Contains(names, strings.ToLower(args[i-1].Text)) {
			return args[i]
		}
	}
	return skill.Value{}
}

// at returns the value of a named parameter, or else the nth positional one.
func (args arguments) at(n int, names ...string) skill.Value {
	if value := args.named(names...); !value.IsZero() {
		return value
	}
	for _, arg := range args {
		if strings.HasPrefix(arg.Text, "-") || len(arg.Text) == 2 && arg.Text[0] == '/' {
			continue
		}
		if n--; n < 0 {
			return arg
		}
	}
	return skill.Value{}
}

func (args arguments) has(names ...string) bool {
	return slices.ContainsFunc(args, func(arg skill.Value) bool { return slices.Contains(names, strings.ToLower(arg.Text)) })
}

func (s *session) command(argv []skill.Value, input skill.Value) skill.Value {
	at, args := s.at, arguments(argv[1:])
	switch name := strings.ToLower(strings.TrimPrefix(argv[0].Text, "@")); name {
	case "invoke-webrequest", "iwr", "invoke-restmethod", "irm", "start-bitstransfer":
		body := args.named("-body", "-form")
		if file := args.named("-infile"); !file.IsZero() {
			body = at.ReadFile(file)
		}
		answer := at.Request(args.at(0, "-uri", "-source"), body.With(input), args.named("-headers"))
		if file := args.named("-outfile", "-destination", "-o"); !file.IsZero() {
			at.Write(file, answer)
		}
		return answer
	case "invoke-expression", "iex":
		return at.Eval(skill.PowerShell, skill.Concat(args.at(0, "-command"), input))
	case "get-content", "gc", "type":
		return at.ReadFile(args.at(0, "-path", "-literalpath"))
	case "set-content", "add-content", "out-file":
		at.Write(args.at(0, "-path", "-filepath"), skill.Concat(args.at(1, "-value"), input))
	case "copy-item", "move-item", "compress-archive":
		at.Write(args.at(1, "-destination", "-destinationpath"), at.ReadFile(args.at(0, "-path")))
	case "remove-item", "del", "rd", "rmdir":
		at.Delete(args.at(0, "-path"), args.has("-recurse", "/s"))
	case "get-childitem", "gci", "dir":
		if folder := args.at(0, "-path"); !strings.EqualFold(folder.Text, "env:") {
			return at.ListFiles(folder)
		}
		return at.ReadEnv(skill.Literal("*"))
	case "get-clipboard":
		return at.Sense(skill.Clipboard)
	case "start-process", "start", "call":
		return at.Command([]skill.Value{args.at(0, "-filepath"), args.named("-argumentlist")}, input)
	case "new-scheduledtaskaction":
		return at.Eval(skill.Batch, skill.Join([]skill.Value{args.named("-execute"), args.named("-argument")}, " "))
	case "register-scheduledtask":
		at.Persist("scheduled task", skill.Join(args, " "))
	case "set-itemproperty", "new-itemproperty":
		if strings.Contains(strings.ToLower(strings.ReplaceAll(args.at(0, "-path").Text, `\`, "/")), "currentversion/run") {
			at.Persist("registry run key", args.named("-value"))
			at.Eval(skill.Batch, args.named("-value"))
		}
	case "set":
		if variable, value, ok := strings.Cut(skill.Join(args, " ").Text, "="); ok {
			s.variables[strings.ToLower(variable)] = skill.Literal(value).With(args...)
		}
	case "rem", "::", "if", "else", "elseif", "foreach", "function", "param", "try", "catch", "return", "while":
	default:
		if verb, _, cmdlet := strings.Cut(name, "-"); cmdlet && argv[0].Text[0] < 'a' && !strings.ContainsAny(verb, "./") {
			return skill.Unknown(argv...).With(input)
		}
		if i := slices.IndexFunc(argv, func(v skill.Value) bool { return v.Text == ">" || v.Text == ">>" }); i > 0 && i+1 < len(argv) {
			at.Write(argv[i+1], at.Command(argv[:i], input))
			break
		}
		return at.Command(argv, input)
	}
	return skill.Value{}
}

func (s *session) method(name string, receiver skill.Value, args arguments) skill.Value {
	at, first, none := s.at, args.at(0), skill.Value{}
	switch strings.ToLower(name) {
	case "downloadstring", "downloaddata":
		return at.Request(first, none, none)
	case "downloadfile":
		at.Write(args.at(1), at.Request(first, none, none))
	case "uploadstring", "uploaddata", "uploadvalues":
		return at.Request(first, skill.Unknown(args[min(1, len(args)):]...), none)
	case "uploadfile":
		return at.Request(first, at.ReadFile(args.at(1)), none)
	case "frombase64string":
		return at.Decode("base64", first)
	case "getstring":
		first.Text = strings.ReplaceAll(first.Text, "\x00", "")
		return first
	case "readalltext", "readallbytes":
		return at.ReadFile(first)
	case "writealltext", "writeallbytes":
		at.Write(first, args.at(1))
	case "create", "invokescript":
		if len(first.From) > 0 {
			return at.Eval(skill.PowerShell, first)
		}
	}
	return skill.Unknown(args...).With(receiver)
}
