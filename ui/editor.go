package ui

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/textfile"
	"mcploupe/ui/inert"
	"mcploupe/ui/render"
	"mcploupe/ui/widget"
)

// editor is a form with its keys, for a call's arguments and for the answer to a server's question.
type editor struct {
	*widget.Form
	m *model
	// edited is told of each move and each change.
	edited func()
	// draft is what $EDITOR left that is not JSON, for it to be opened on again.
	draft []byte
}

func (m *model) newEditor(schema, initial jsondoc.Value, edited func()) *editor {
	return &editor{Form: widget.NewForm(m.Theme, schema, initial), m: m, edited: edited}
}

func (e *editor) typed(key tea.KeyMsg) {
	e.Key(key)
	e.edited()
}

func (e *editor) step(fields int) {
	e.Move(fields)
	e.edited()
}

func (e *editor) completeOrStep() {
	if !e.Complete() {
		e.step(1)
	}
}

func (e *editor) toggleRaw() {
	if err := e.ToggleRaw(); err != nil {
		e.m.warn(err.Error())
	}
}

// note says whether the value fits its schema.
func (e *editor) note() string {
	if len(e.Problems()) > 0 {
		return e.m.severity(judge.Medium, render.Count(len(e.Problems()), "problem"))
	}
	if !e.Checked() {
		return e.m.outcome(judge.NotObserved, "not checked")
	}
	return e.m.outcome(judge.OutcomePass, "valid")
}

// submit hands on the value, after asking if there is a reason to. always, if set, is offered as a way to say yes for good.
func (e *editor) submit(title, caution string, always func(), send func(jsondoc.Value)) {
	value, err := e.Value()
	if err != nil {
		e.m.warn(err.Error())
		return
	}
	if caution == "" && len(e.Problems()) == 0 {
		send(value)
		return
	}
	answers := []binding{yes("send it", func() { send(value) })}
	if caution != "" {
		answers = append(answers, forGood(func() {
			always()
			send(value)
		}))
	}
	e.m.inform(title, func(s *sheet) {
		if caution != "" {
			s.hang(s.severity(judge.Medium, "")+" ", paint(&s.Strong, caution))
		}
		if len(e.Problems()) > 0 {
			s.gap()
			s.text(&s.Plain, "This breaks the schema. Send it as it is?")
			listed(s, e.Problems(), func(problem string) { s.hang(s.severity(judge.Medium, "")+" ", paint(&s.Medium, problem)) })
		}
		s.gap()
		s.text(&s.Muted, value.Compact())
	}, answers...)
}

// external edits the value in the user's own editor.
func (e *editor) external() {
	value, err := e.Value()
	if err != nil {
		e.m.warn(err.Error())
		return
	}
	if e.draft == nil {
		e.draft = []byte(inert.JSON(value.Indent()) + "\n")
	}
	file, err := os.CreateTemp("", "mcploupe-*.json")
	if err == nil {
		_, err = file.Write(e.draft)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		e.m.conclude(err, "")
		return
	}
	e.m.command(tea.ExecProcess(editorCommand(file.Name()), func(err error) tea.Msg {
		text, readErr := textfile.Read(file.Name())
		_ = os.Remove(file.Name())
		e.m.post(func() { e.takeBack(text, cmp.Or(err, readErr)) })
		return tea.EnableMouseCellMotion() // which giving up the terminal has ended
	}))
}

func editorCommand(path string) *exec.Cmd {
	program := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if runtime.GOOS == "windows" {
		words := append(strings.Fields(cmp.Or(program, "notepad")), path)
		return exec.Command(words[0], words[1:]...)
	}
	return exec.Command("sh", "-c", cmp.Or(program, "vi")+` "$1"`, "sh", path)
}

func (e *editor) takeBack(text []byte, err error) {
	if e.draft = nil; err != nil {
		e.m.warn("the editor failed: " + err.Error())
		return
	}
	value, err := textfile.ParseJSON(text)
	if err != nil {
		e.draft = text
		e.m.warn(err.Error() + "; ctrl+o opens your text again")
		return
	}
	e.SetValue(value)
}
