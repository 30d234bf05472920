package flow

import "time"

// Resource is one file of a deployment.
type Resource struct {
	Name    string
	Content []byte
}

// Deployment is a set of files that were deployed together.
type Deployment struct {
	ID          DeploymentID `json:"id"`
	Deployed    time.Time    `json:"deployed"`
	Resources   []string     `json:"resources"`
	Definitions []Definition `json:"definitions" doc:"Of a file that has not changed, the version that was there."`
	Warnings    Problems     `json:"warnings,omitempty"`
}

// Definition is one published version of a process.
type Definition struct {
	ID         DefinitionID `json:"id"`
	Key        string       `json:"key"`
	Version    int          `json:"version"`
	Name       string       `json:"name,omitempty"`
	Category   string       `json:"category,omitempty"`
	Deployment DeploymentID `json:"deployment"`
	Resource   string       `json:"resource" doc:"The file of the deployment that it came from."`
	Disabled   bool         `json:"disabled" doc:"No new instance starts. Running ones go on."`
	Deployed   time.Time    `json:"deployed"`
	Live       int          `json:"live,omitempty" doc:"With withLive: how many of its instances were submitted and have not ended."`
}

// DefinitionQuery selects definitions. They come by key, and then newest first.
type DefinitionQuery struct {
	Key      string `query:"key"`
	Latest   bool   `query:"latest" doc:"Only the newest version of each key."`
	WithLive bool   `query:"withLive" doc:"Also count the live instances of each."`
	Paging
}
