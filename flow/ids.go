// Package flow is the vocabulary of Assent: ids, variables, commands, views and errors,
// and the interfaces that a host implements.
package flow

// Ids are opaque text. Each kind has a type of its own, so that one cannot stand in for another.
type (
	// DeploymentID names the files that were deployed together.
	DeploymentID string
	// DefinitionID names one published version of a process, as key:version:id.
	DefinitionID string
	// ModelID names the draft of a process.
	ModelID string
	// InstanceID names one run of a process.
	InstanceID string
	// TaskID names an item in someone's inbox.
	TaskID string
	// JobID names a timer or a piece of background work.
	JobID string
	// AttachmentID names a file that was attached to an instance.
	AttachmentID string
)
