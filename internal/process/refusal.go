package process

import (
	"errors"
	"fmt"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

func describe(node *model.Node) string { return fmt.Sprintf("%s %q", node.Kind, node.ID) }

func show(v any) string {
	if text, ok := v.(string); ok {
		return fmt.Sprintf("the text %.60q", text)
	}
	if v == nil {
		return "null"
	}
	return fmt.Sprintf("%.60s", expr.Format(v))
}

func refuseAt(node *model.Node, kind flow.Kind, format string, args ...any) *flow.Error {
	refusal := kind.Refuse("%s: %s", describe(node), fmt.Sprintf(format, args...))
	refusal.Element = node.ID
	return refusal
}

// blame puts a node's name to a refusal. The request was sound, so what is missing is the model's want.
func blame(node *model.Node, err error) error {
	cause, ok := errors.AsType[*flow.Error](err)
	if !ok {
		return err
	}
	kind := cause.Kind
	if kind == flow.ErrNotFound {
		kind = flow.ErrEvaluation
	}
	return refuseAt(node, kind, "%v", err).OnField(cause.Field)
}

func isRefusal(err error) bool {
	_, is := errors.AsType[*flow.Error](err)
	return is
}

// Listed gives a refusal as a batch lists it, for one of many things that were asked at once.
// It reports false for an error that must stop the whole batch.
func Listed(err error) (flow.Refusal, bool) {
	refusal, refused := errors.AsType[*flow.Error](err)
	if !refused || refusal.Kind == flow.ErrRetry {
		return flow.Refusal{}, false
	}
	return flow.Refusal{Kind: refusal.Kind, Message: refusal.Message, Code: refusal.Code, Params: refusal.Params}, true
}
