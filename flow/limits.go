package flow

// The limits of the engine. Going past one is refused with [ErrLimit].
const (
	MaxModelBytes      = 10 << 20 // one file of a deployment
	MaxNesting         = 64       // of sub-processes, expressions and values
	MaxVariableBytes   = 4 << 20  // all variables of an instance and those that it called
	MaxVariables       = 10_000   // of one scope: an instance, an execution or a task
	MaxTokens          = 100_000  // names, values and operators in one expression or template
	MaxItems           = 10_000   // of one multi-instance activity, and tokens in one scope
	MaxSteps           = 100_000  // elements entered in one command
	MaxCandidates      = 100_000  // of all the tasks that one command opens
	MaxProblems        = 1000     // that one stage of a check lists for a file, before it says that there are more
	MaxCallDepth       = 64
	MaxAttachmentBytes = 50 << 20
	MaxResponseBytes   = 1 << 20  // the answer to an HTTP task
	MaxNameLength      = 190      // characters in an id, a key or the name of a variable
	MaxTextBytes       = 64 << 10 // a comment, a reason or the name of a task
	MaxSyncEntries     = 200_000  // users, departments and labels in one change of the directory
	MaxNodeTypes       = 500      // of a tenant, each of at most MaxTextBytes as JSON
	MaxDigits          = 1000     // of a number, and of the zeros that its exponent stands for
)
