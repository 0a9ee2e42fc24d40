//go:build bench

package main

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

const (
	modules = "testdata/interop/node_modules/"
	peers   = modules + ".bin/"
)

// BenchmarkLive compares with the official tools on a running server-everything.
func BenchmarkLive(b *testing.B) {
	url := serveEverything(b)
	against := func(peer ...string) trial {
		return trial{want: determined, baseline: func() time.Duration { return execute(b, determined, peer...) }}
	}
	inspector := []string{peers + "mcp-inspector", "--cli", url, "--method"}
	runner := against(peers+"conformance", "server", "--url", url)
	b.Run("inspect", func(b *testing.B) { against(append(inspector, "tools/list")...).measure(b, "inspect", url) })
	b.Run("call", func(b *testing.B) {
		against(append(inspector, "tools/call", "--tool-name", "echo", "--tool-arg", "message=hi")...).measure(b, "call", "echo", "--arg", "message=hi", url)
	})
	b.Run("check", func(b *testing.B) { runner.measure(b, "check", url) })
	b.Run("conformance", func(b *testing.B) { runner.measure(b, "conformance", "--runner", peers+"conformance", url) })
}

// BenchmarkAuth signs in to the TypeScript SDK's example server, and out again. That takes 20 registrations an hour, and so 9 turns at most.
func BenchmarkAuth(b *testing.B) {
	needPeers(b)
	port, issuerPort := freePort(), freePort()
	b.Setenv("MCP_PORT", port)
	b.Setenv("MCP_AUTH_PORT", issuerPort)
	serve(b, port, "node", modules+"@modelcontextprotocol/sdk/dist/esm/examples/server/simpleStreamableHttp.js", "--oauth")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} { // so that the user's own tokens are left alone
		b.Setenv(name, b.TempDir())
	}
	b.Setenv("BROWSER", role("browser"))
	url := "http://localhost:" + port + "/mcp"
	login := func() { execute(b, passes, binary, "login", url) }
	b.Run("login", func(b *testing.B) { trial{want: passes}.measure(b, "login", url) })
	b.Run("logout", func(b *testing.B) { trial{want: passes, before: login}.measure(b, "logout", url) })
}

// browse fetches a page, as the browser of a user who agrees to everything.
func browse(url string) {
	response, err := http.Get(url)
	must(0, err)
	defer response.Body.Close()
	must(io.Copy(io.Discard, response.Body))
	if response.StatusCode != http.StatusOK {
		panic(url + ": " + response.Status)
	}
}

// BenchmarkCardServe times a request for the demo's card.
func BenchmarkCardServe(b *testing.B) {
	port := freePort()
	serve(b, port, binary, "card", "serve", "--demo", "--listen", "127.0.0.1:"+port)
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		browse("http://127.0.0.1:" + port + "/.well-known/mcp.json")
		times = append(times, time.Since(start))
	}
	reportTimes(b, times)
}

func needPeers(b *testing.B) {
	b.Helper()
	if _, err := os.Stat(peers); err != nil {
		b.Skip("run npm ci in testdata/interop: ", err)
	}
}

func freePort() string {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	defer free.Close()
	return strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
}

// serve runs a program until the benchmark ends, and waits until it listens.
func serve(b *testing.B, port string, args ...string) {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
	must(0, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() })
	for range 300 {
		if connection, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			connection.Close()
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	b.Fatalf("%v does not listen", args)
}

func serveEverything(b *testing.B) string {
	b.Helper()
	needPeers(b)
	port := freePort()
	b.Setenv("PORT", port)
	serve(b, port, peers+"mcp-server-everything", "streamableHttp")
	url := "http://127.0.0.1:" + port + "/mcp"
	for range 30 { // so that Node has compiled what is used
		execute(b, passes, binary, "inspect", url)
	}
	return url
}
