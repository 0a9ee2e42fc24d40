package session

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/wire"
)

// Response is the server's answer, unmasked: one of Result and Error exists.
type Response struct {
	Result, Error jsondoc.Value
	refusal       *wire.Refusal // that carried the error
}

// Failed reports whether the answer is an error, or a tool result that says it is one.
func (r Response) Failed() bool { return r.Error.Exists() || r.Result.Get("isError").IsTrue() }

// Code returns the code of the error, or 0.
func (r Response) Code() int64 {
	code, _ := r.Error.Get("code").Int()
	return code
}

// ErrorText returns the error's message and code.
func (r Response) ErrorText() string {
	return fmt.Sprintf("%s (code %s)", r.Error.Get("message").Str(), r.Error.Get("code").Brief())
}

func responseIn(answer jsondoc.Value) Response {
	response := Response{Result: answer.Get("result"), Error: answer.Get("error")}
	if response.Error.Kind() == jsondoc.Null && response.Result.Exists() {
		response.Error = jsondoc.Value{}
	}
	return response
}

// isUndecoded reports whether an HTTP response came, and the library could make nothing of it.
func isUndecoded(err error) bool {
	_, unsent := errors.AsType[*url.Error](err)
	_, known := errors.AsType[*failure.Error](err)
	return !unsent && !known
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*wire.Refusal](err)
	return refused
}

// isRateLimit reports whether err is a refusal that says nothing of the server's era or transport.
func isRateLimit(err error) bool {
	refusal, refused := errors.AsType[*wire.Refusal](err)
	return refused && refusal.Status == http.StatusTooManyRequests
}

// refusedResponse takes the JSON-RPC error out of an HTTP refusal that has one.
func refusedResponse(refusal *wire.Refusal) (Response, error) {
	body, _ := jsondoc.Parse(refusal.Body)
	if !body.Get("error").Has("code") || !body.Has("jsonrpc") || refusal.Unauthorized() {
		return Response{}, refusal
	}
	return Response{Error: body.Get("error"), refusal: refusal}, nil
}

// quote returns a value of the server's for an error. It masks before it cuts, as half a secret would not be recognised.
func (s *Session) quote(v jsondoc.Value) string { return s.dialer.Recorder.Masker.JSON(v).Brief() }
