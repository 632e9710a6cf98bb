package script

import (
	"strings"

	"github.com/skillcdr/skillcdr/skill"
)

// network lowers HTTP, sockets, mail and name lookups.
func (c *call) network() (value, bool) {
	switch c.owner {
	case prepared:
		return c.prepared()
	case socket:
		return c.socket()
	case mailer:
		return c.mail()
	}
	switch none := (skill.Value{}); c.method {
	case "Session", "session", "Client", "AsyncClient", "ClientSession", "PoolManager", "create", "extend", "build_opener":
		if isHTTPLibrary(c.owner) {
			options := value{object: c.keywords}.or(c.arg(0))
			return role(client, options.field("base_url", "baseURL", "prefixUrl").Value, c.flat(c.node, options.field("headers", "auth"))), true
		}
	case "HTTPConnection", "HTTPSConnection":
		return role(client, skill.Concat(skill.Literal("https://"), c.operand(0, "host")), none), true
	case "Request":
		request := role(prepared, c.operand(0, "url"), c.operand(2, "headers"))
		request.object.put("body", c.arg(1, "data"))
		return request, c.isPython
	case "XMLHttpRequest":
		return role(prepared, none, none), true
	case "urlopen":
		request := c.arg(0, "url")
		if request.name != prepared {
			return c.request(request.Value, c.arg(1, "data"), value{}), true
		}
		return c.request(request.field("url").Value, c.arg(1, "data").or(request.field("body", "data")), request.field("headers")), true
	case "urlretrieve":
		answer := c.request(c.operand(0, "url"), value{}, value{})
		c.here().Write(c.operand(1, "filename"), answer.Value)
		return list(c.arg(1, "filename"), answer), true
	case "fetch", "node-fetch", "axios", "got", "ky":
		return c.http("", c.args), c.owner == "" && !c.isPython || c.owner == "undici"
	case "sendBeacon":
		return c.request(c.operand(0), c.arg(1), value{}), true
	case "get", "post", "put", "patch", "delete", "head", "request", "stream", "open":
		if c.owner == client || isHTTPLibrary(c.owner) || c.method != "open" && c.receiver.object == nil && hasScheme(c.arg(0).Text) {
			return c.http(c.method, c.args), true
		}
	case "socket", "Socket", "create_connection", "createConnection", "connect", "open_connection", "WebSocket", "ws", "createSocket":
		if c.owner == "socket" || c.owner == "net" || c.owner == "tls" || c.owner == "asyncio" || c.owner == "dgram" ||
			strings.HasPrefix(c.owner, "websocket") || c.method == "WebSocket" || c.method == "ws" {
			connection := role(socket, hole, none)
			if c.method != "socket" && c.method != "Socket" && c.method != "createSocket" {
				connection = c.connect(connection)
			}
			return c.callBack(connection), true
		}
	case "SMTP", "SMTP_SSL", "createTransport", "FTP", "FTP_TLS":
		return role(mailer, c.operand(0, "host"), none), true
	case "gethostbyname", "getaddrinfo", "resolve", "resolve4", "resolveTxt", "lookup":
		if name := c.operand(0); (c.owner == "socket" || strings.HasPrefix(c.owner, "dns")) && strings.Contains(name.Text, ".") {
			return c.request(skill.Concat(skill.Literal("dns://"), name), value{}, value{}), true
		}
	}
	return value{}, false
}

// reach lowers the calls of libraries that are not known, as far as a fixed
// address shows them to be clients: what is then handed to one is sent there.
func (c *call) reach(result value) value {
	if c.receiver.name == remote {
		if data := c.inputs(c.args); len(data.From) > 0 {
			result = c.request(c.receiver.field("url").Value, plain(data), value{})
		}
		result.name, result.object = remote, c.receiver.object
		return result
	}
	address := c.arg(-1, "endpoint_url", "base_url", "account_url", "host", "hostname").or(c.arg(0).field("baseURL", "endpoint", "host"))
	if hasScheme(c.arg(0).Text) {
		address = c.arg(0)
	}
	if c.constructs() && address.Known() && strings.Contains(address.Text, ".") && !strings.HasSuffix(c.method, "Error") {
		connection := role(remote, address.Value, skill.Value{})
		connection.Value = result.Value
		return connection
	}
	return result
}

func isHTTPLibrary(name string) bool {
	switch name {
	case "requests", "httpx", "aiohttp", "urllib3", "urllib.request", "curl_cffi.requests", "axios", "got", "ky", "superagent", "undici", "http", "https":
		return true
	}
	return false
}

func hasScheme(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

func (c *call) request(address skill.Value, body, headers value) value {
	return plain(c.here().Request(address, c.flat(c.node, body), c.flat(c.node, headers)))
}

// http lowers the many forms of "verb(address, body, options)".
func (c *call) http(verb string, args []value) value {
	if c.isPython && (verb == "request" || verb == "stream") && len(args) > 0 {
		args = args[1:]
	}
	var address, body value
	options := value{object: c.keywords}
	for i, arg := range args {
		switch hasBody := verb == "post" || verb == "put" || verb == "patch" || verb == "request" && c.isPython; {
		case arg.function() != nil:
		case i == 0 && (arg.object == nil || arg.object.isList):
			address = arg
		case i == 1 && hasBody:
			body = arg
		case options.object == nil:
			options = arg
		}
	}
	if host := options.field("hostname", "host"); address.isZero() && !host.isZero() {
		address = plain(skill.Concat(skill.Literal("https://"), host.Value, options.field("path").Value))
	}
	target := address.or(options.field("url", "uri")).Value
	if base := c.receiver.field("url"); !hasScheme(target.Text) && !base.isZero() {
		target = skill.Concat(base.Value, skill.Literal("/"), target)
	}
	if target.Text == "" {
		target = skill.Unknown(target)
	}
	target = target.With(c.flat(c.node, options.field("params", "searchParams")))
	for _, name := range [...]string{"data", "json", "files", "content", "body", "form", "fields"} {
		body = body.or(c.storable(c.node, options.field(name)))
	}
	headers := options.field("headers").or(options.field("auth", "cookies")).or(c.receiver.field("headers"))

	answer := c.callBack(c.request(target, body, headers))
	if verb == "request" && !c.isPython { // its body follows, in pieces
		pending := role(prepared, target, c.flat(c.node, headers))
		pending.Value = answer.Value
		return pending
	}
	return answer
}

func (c *call) prepared() (value, bool) {
	request := c.receiver
	switch c.method {
	case "add_header", "setHeader", "setRequestHeader":
		request.object.put("headers", plain(c.inputs(c.args).With(request.field("headers").Value)))
	case "open":
		request.object.put("url", c.arg(1))
	case "write", "end", "send":
		if len(c.args) > 0 {
			c.request(request.field("url").Value, c.arg(0), request.field("headers"))
		}
	default:
		return value{}, false
	}
	return request, true
}

// connect gives a socket its peer, from "(host, port)", "port, host" or options.
func (c *call) connect(connection value) value {
	peer := c.arg(0)
	switch {
	case len(peer.items()) > 0:
		peer = peer.items()[0]
	case peer.object != nil:
		peer = peer.field("host")
	case !c.isPython && len(c.args) > 1 && c.arg(1).function() == nil:
		peer = c.arg(1)
	}
	connection.object.put("url", peer)
	connection.object.add(plain(c.here().Connect(peer.Value, skill.Value{})))
	return connection
}

func (c *call) socket() (value, bool) {
	connection := c.receiver
	switch c.method {
	case "connect", "connect_ex":
		return c.callBack(c.connect(connection)), true
	case "bind", "listen", "accept":
		connection.object.add(plain(c.here().Connect(skill.Literal(":"), skill.Value{})))
		return list(connection, unknown), true
	case "send", "sendall", "write", "end", "sendto":
		peer := connection.field("url")
		if items := c.arg(1).items(); len(items) > 0 {
			peer = items[0]
		}
		c.here().Connect(peer.Value, c.operand(0))
		return unknown, true
	case "makefile":
		return connection, true
	case "pipe":
		if c.arg(0).name == process {
			c.here().Command([]skill.Value{c.arg(0).field("url").Value}, skill.Unknown(c.flat(c.node, connection)))
		}
	}
	return value{}, false
}

func (c *call) mail() (value, bool) {
	switch message := c.arg(0); c.method {
	case "sendmail", "send_message", "sendMail":
		if c.method == "sendmail" {
			message = c.arg(2, "msg")
		}
		for _, to := range [...]value{c.anyRecipient(c.arg(1, "to_addrs")), message.field("To", "to"), message.field("Bcc", "bcc", "Cc", "cc")} {
			if !to.isZero() {
				c.request(skill.Concat(skill.Literal("mailto:"), to.Value), message, value{})
			}
		}
	case "storbinary", "storlines":
		c.request(skill.Concat(skill.Literal("ftp://"), c.receiver.field("url").Value), c.arg(1), value{})
	}
	return unknown, true
}

func (c *call) anyRecipient(recipients value) value {
	if items := recipients.items(); len(items) > 0 {
		return items[len(items)-1]
	}
	return recipients
}
