package flow

// Code names a refusal that people meet in their daily work, so that a client can say it in their language.
// Codes are stable. The comments list the [Error.Params] of each.
type Code string

// The codes.
const (
	CodeTaskClosed       Code = "taskClosed" // state, by, at
	CodeTaskWaiting      Code = "taskWaiting"
	CodeNotHolder        Code = "notHolder"
	CodeAlreadyClaimed   Code = "alreadyClaimed"   // user
	CodeActionNotAllowed Code = "actionNotAllowed" // action
	CodeStaleVersion     Code = "staleVersion"

	CodeNeedsComment   Code = "needsComment"
	CodeNeedsSignature Code = "needsSignature"
	CodeNeedsChoice    Code = "needsChoice" // step, name
	CodeNobodyToAsk    Code = "nobodyToAsk" // step, name
	CodeInvalidForm    Code = "invalidForm" // see [Error.Fields]
	CodeFieldReadOnly  Code = "fieldReadOnly"
	CodeChangesBranch  Code = "changesBranch" // step, name

	CodeAlreadyTakesPart Code = "alreadyTakesPart" // user
	CodeIsApplicant      Code = "isApplicant"      // user
	CodeUserDisabled     Code = "userDisabled"     // user
	CodeSeatDecided      Code = "seatDecided"      // user
	CodeSeatNeeded       Code = "seatNeeded"       // user

	CodeTooLateToTakeBack Code = "tooLateToTakeBack"
	CodeTooLateToWithdraw Code = "tooLateToWithdraw" // action, which is withdraw or cancel
	CodeFinalStepPassed   Code = "finalStepPassed"
	CodeCannotReturn      Code = "cannotReturn"
	CodeWithApplicant     Code = "withApplicant"
	CodeNotWithApplicant  Code = "notWithApplicant"
	CodeUrgedTooSoon      Code = "urgedTooSoon" // at

	CodeDraft     Code = "draft"
	CodeNotDraft  Code = "notDraft"
	CodeSuspended Code = "suspended"
	CodeEnded     Code = "ended" // outcome

	CodeNotManager           Code = "notManager"
	CodeOwnRequest           Code = "ownRequest"
	CodeMayNotStart          Code = "mayNotStart"
	CodeProcessDisabled      Code = "processDisabled"
	CodeProcessSuperseded    Code = "processSuperseded"
	CodeCalendarInUse        Code = "calendarInUse"        // process
	CodeDuplicateBusinessKey Code = "duplicateBusinessKey" // businessKey

	CodeOtherProcess   Code = "otherProcess"
	CodeStepMissing    Code = "stepMissing"    // step, name
	CodeStepDiffers    Code = "stepDiffers"    // step, name
	CodeRoundDiffers   Code = "roundDiffers"   // step, name
	CodeBranchesDiffer Code = "branchesDiffer" // step, name
	CodePassesUnasked  Code = "passesUnasked"  // step, name
	CodeValueMissing   Code = "valueMissing"   // step, name, field

	CodeStaleModel        Code = "staleModel"        // by, at, revision
	CodeStaleNodeType     Code = "staleNodeType"     // key, revision
	CodeNodeTypeDeleted   Code = "nodeTypeDeleted"   // key
	CodeKeyTaken          Code = "keyTaken"          // key, definition, model, name
	CodeDeployedOtherwise Code = "deployedOtherwise" // key, definition, version

	CodeNeedsOwnPassword Code = "needsOwnPassword"
)

// Codes lists every code.
func Codes() []Code {
	return []Code{
		CodeTaskClosed, CodeTaskWaiting, CodeNotHolder, CodeAlreadyClaimed, CodeActionNotAllowed, CodeStaleVersion,
		CodeNeedsComment, CodeNeedsSignature, CodeNeedsChoice, CodeNobodyToAsk, CodeInvalidForm, CodeFieldReadOnly, CodeChangesBranch,
		CodeAlreadyTakesPart, CodeIsApplicant, CodeUserDisabled, CodeSeatDecided, CodeSeatNeeded,
		CodeTooLateToTakeBack, CodeTooLateToWithdraw, CodeFinalStepPassed, CodeCannotReturn, CodeWithApplicant, CodeNotWithApplicant, CodeUrgedTooSoon,
		CodeDraft, CodeNotDraft, CodeSuspended, CodeEnded,
		CodeNotManager, CodeOwnRequest, CodeMayNotStart, CodeProcessDisabled, CodeProcessSuperseded, CodeCalendarInUse, CodeDuplicateBusinessKey,
		CodeOtherProcess, CodeStepMissing, CodeStepDiffers, CodeRoundDiffers, CodeBranchesDiffer, CodePassesUnasked,
		CodeStaleModel, CodeStaleNodeType, CodeNodeTypeDeleted, CodeKeyTaken, CodeDeployedOtherwise,
		CodeNeedsOwnPassword,
	}
}

// Coded gives a refusal its code, and the values that it mentions as pairs of a name and a value.
func (e *Error) Coded(code Code, params ...string) *Error {
	if e.Code = code; len(params) > 0 {
		e.Params = map[string]string{}
	}
	for i := 0; i+1 < len(params); i += 2 {
		e.Params[params[i]] = params[i+1]
	}
	return e
}
