package dialect

// ViewSyntax is where databases differ in the views for reports. Each field from Create on is a format of package fmt.
type ViewSyntax struct {
	// Catalogue lists the tables and views that an unqualified name can mean, each with its definition, or with
	// empty text if it is no view of the current schema.
	Catalogue string
	// MindsCase, where not empty, asks whether unquoted names of tables differ by case.
	MindsCase string
	// BuiltIndexes, where not empty, lists the indexes that are whole, and so are left as they are.
	BuiltIndexes string
	// Concurrently has an index built or dropped while its table is written to, outside any transaction.
	Concurrently string

	// Create takes a name and a query. It gives a read-only view whose definition has the word assent_report.
	Create string
	// CreateMerged is Create for a view that a join should read through, to the indexes of its table.
	CreateMerged string
	// CreateIndex and DropIndex take a table, a name, an expression, and Concurrently or nothing. Either may run twice.
	CreateIndex, DropIndex []string
	// Indexed takes the table's alias with its dot, that name and the expression. It gives the value such that the index finds it.
	Indexed string

	Name    string // an identifier or a number, as text that compares exactly
	Concat  string // two texts or numbers
	Time    string // milliseconds, as a timestamp
	Millis  string // a time in RFC 3339 and UTC, as milliseconds
	UTF8    string // bytes, as text
	Bytes   string // text, as bytes
	Integer string // text
	Number  string // text
	Length  string // of text, in characters
	Find    string // where in a text another begins
	Unquote string // a JSON string
	Member  string // of a JSON object, by its key, as text
	Items   string // the strings in such a member, as a table c with the column value
}
