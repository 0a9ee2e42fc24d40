//go:build unix

package cli_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"mcploupe/engine/jsondoc"
)

func init() {
	programs["faulty-server"] = faultyStdio
	commands["gone"], commands["received"] = gone, received
}

// faultyStdio is faulty-server FAULT..., which notes its process id in the file pids.
func faultyStdio() {
	f := faulty{os.Args[1:], "methods"}
	appendLine("pids", strconv.Itoa(os.Getpid()))
	f.start()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if answer := f.answer(lines.Text()); f.beforeAnswering(lines.Text()) && answer != "" {
			f.write(answer)
		}
	}
	if f.has("half-written") {
		fmt.Print(`{"jsonrpc":"2.0","method":"notifications/mess`)
		appendLine(f.log, "half-written")
	}
	if f.has("outstays") {
		time.Sleep(time.Hour)
	}
}

func (f faulty) start() {
	if f.has("ignores-sigterm") {
		signal.Ignore(syscall.SIGTERM)
	}
	if f.has("grandchild") {
		child := exec.Command("sleep", "3600")
		child.Stdout = os.Stdout
		if child.Start() == nil {
			appendLine("pids", strconv.Itoa(child.Process.Pid))
		}
	}
	if f.has("locks") {
		if _, err := os.OpenFile("lock", os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			fmt.Println("another copy is running")
			os.Exit(1)
		}
	}
	switch {
	case f.has("banner"):
		fmt.Println("Listening on stdio")
	case f.has("silent"):
		fmt.Fprintln(os.Stderr, "ready to serve")
	case f.has("slow-start"):
		time.Sleep(1500 * time.Millisecond)
	case f.has("crashes"):
		fmt.Fprintln(os.Stderr, "SHOP_API_KEY is not set; started with", os.Args[1:])
		os.Exit(3)
	case f.has("floods-stderr"):
		go flood(os.Stderr, "debug: still here\n")
	case f.has("floods-stdout"):
		flood(os.Stdout, "debug: still here\n")
	case f.has("floods-requests"):
		for id := 0; ; id++ {
			fmt.Printf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`+"\n", id)
		}
	}
}

func flood(to *os.File, line string) {
	for lines := strings.Repeat(line, 1000); ; {
		_, _ = to.WriteString(lines)
	}
}

// beforeAnswering reports whether the message is to be answered.
func (f faulty) beforeAnswering(line string) bool {
	message, _ := jsondoc.Parse([]byte(line))
	switch method := message.Get("method").Str(); {
	case f.has("exits-at:" + method):
		os.Exit(1)
	case f.has("silent"), f.has("ignores:" + method):
		return false
	case method == "tools/list" && f.has("long-line"):
		for range 100 {
			fmt.Print(strings.Repeat("x", 1<<20))
		}
	case method == "tools/list" && f.has("deep-nesting"):
		fmt.Println(strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000))
	}
	return true
}

func (f faulty) write(answer string) {
	switch {
	case f.has("content-length"):
		fmt.Printf("Content-Length: %d\r\n\r\n%s", len(answer), answer)
	case f.has("numeric-jsonrpc"):
		fmt.Println(strings.Replace(answer, `"2.0"`, "2.0", 1))
	default:
		fmt.Println(answer)
	}
}

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("waited in vain until %s", what)
		}
	}
}

// gone asserts that no process in the file pids runs on, and removes the file. One that only waits to be reaped is gone.
func gone(ts *testscript.TestScript, _ bool, _ []string) {
	for pid := range strings.FieldsSeq(ts.ReadFile("pids")) {
		eventually(ts, "process "+pid+" has ended", func() bool {
			id, _ := strconv.Atoi(pid)
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			return syscall.Kill(id, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
	ts.Check(os.Remove(ts.MkAbs("pids")))
}

// received METHOD waits until a faulty server has been sent that method.
func received(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, args[0]+" is received", func() bool {
		methods, _ := os.ReadFile(ts.MkAbs("methods"))
		return strings.Contains(string(methods), args[0])
	})
}
