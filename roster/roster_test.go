package roster_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/roster"
)

func load(t *testing.T, d assent.Directory, content string) roster.Report {
	t.Helper()
	return enginetest.Must(roster.Import(t.Context(), d, "staff", []byte(content), roster.Options{}))(t)
}

// holds compares the whole directory with a text that has an entry a line.
func holds(t *testing.T, d assent.Directory, want string) {
	t.Helper()
	var got strings.Builder
	for _, department := range enginetest.Must(d.Departments(t.Context(), flow.DepartmentQuery{}))(t).Items {
		enginetest.Check(t, json.NewEncoder(&got).Encode(department))
	}
	for _, user := range enginetest.Must(d.Users(t.Context(), flow.UserQuery{}))(t).Items {
		enginetest.Check(t, json.NewEncoder(&got).Encode(user))
	}
	if got := strings.ReplaceAll(got.String(), `"`, ""); strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("got\n%swant%s", got, want)
	}
}

func TestTheSameListHoweverItIsSaved(t *testing.T) {
	staff := string(enginetest.Must(os.ReadFile("testdata/staff.csv"))(t))
	heading, rest, _ := strings.Cut(staff, "\n")
	engine := enginetest.Open(t)
	for name, content := range map[string]string{
		"plain":         staff,
		"from Windows":  "\uFEFF" + strings.ReplaceAll(staff, "\n", "\r\n"),
		"semicolons":    "sep=;\n" + strings.ReplaceAll(staff, ",", ";"),
		"Unicode text":  enginetest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(staff, ",", "\t")))(t),
		"as a report":   "Staff list, 2026\n\n" + staff + ",,,\n" + heading + "\n-----\nTotal,4\nPrinted by the personnel office\n",
		"padded":        heading + ",,\n" + strings.NewReplacer("Sales,Bob Chen", "Sales,Bob\u00A0Chen", ",", " ,\u00A0", `,"`, `, "`, `",`, `",`, "007", `="007"`).Replace(rest),
		"other heading": strings.NewReplacer("Employee ID", "*工号（必填）", "E-mail", "EMAIL_ADDRESS", "Reports to", "直属上级").Replace(staff),
	} {
		t.Run(name, func(t *testing.T) {
			d := engine.Tenant(name).Directory
			load(t, d, content)
			holds(t, d, `
{id:Head office,name:Head office}
{id:Head office/Research,name:Research,parent:Head office}
{id:Head office/Sales,name:Sales,parent:Head office}
{id:007,name:Ann Lee,email:ann@example.com,departments:[Head office/Sales],reportsTo:1790000000000000123,roles:[audit],properties:{Cost centre:C-10}}
{id:1790000000000000123,name:Bob Chen,email:bob@example.com,departments:[Head office/Sales],reportsTo:E3,roles:[audit,finance],properties:{Cost centre:C-10}}
{id:E3,name:Zoë O'Neil,email:zoe@example.com,departments:[Head office]}
{id:E4,name:张伟,email:wei@example.com,departments:[Head office/Research],reportsTo:E3,disabled:true,properties:{Cost centre:C-20}}`)
			if again := load(t, d, staff); again.Users.Unchanged != 4 || len(again.Departments.Added) > 0 {
				t.Errorf("a second import did %+v", again.SyncReport)
			}
		})
	}
}

func TestAnImportBuildsOnWhatIsThere(t *testing.T) {
	d := enginetest.Open(t).Directory
	load(t, d, "部门ID,部门名称,上级部门ID\n2,销售部,1\n1,总部,0\n")
	enginetest.Check(t, errors.Join(
		d.PutLabels(t.Context(), flow.Label{Kind: flow.OfRole, ID: "finance", Name: "财务"}),
		d.PutUsers(t.Context(), flow.User{ID: "a", Email: "a@example.com", Rights: []flow.Right{flow.Designer}, Posts: []string{"old"}}),
	))
	content := []byte(enginetest.Must(simplifiedchinese.GBK.NewEncoder().String(
		"账号,姓,名,部门,角色,岗位,是否部门主管,初始密码\na,李,雷,销售部、1,财务,,是,secret\nb,Lee,Ann,总部 > 销售部 > 华北,,,否,secret\n"))(t))
	if refusal := enginetest.Refused(roster.Import(t.Context(), d, "staff", content, roster.Options{}))(t, flow.ErrInvalid); refusal.Field != "encoding" {
		t.Errorf("got %v", refusal)
	}
	enginetest.Must(roster.Import(t.Context(), d, "staff", content, roster.Options{Encoding: "gb18030"}))(t)
	holds(t, d, `
{id:1,name:总部}
{id:2,name:销售部,parent:1,leader:a}
{id:2/华北,name:华北,parent:2}
{id:a,name:李雷,email:a@example.com,departments:[2,1],roles:[finance],rights:[designer]}
{id:b,name:Ann Lee,departments:[2/华北]}`)
}

func TestAColumnOfLeadersHoldsAnswersOrNames(t *testing.T) {
	engine := enginetest.Open(t)
	for name, content := range map[string]string{
		"answers": "工号,姓名,部门,部门负责人\na,李雷,销售部,否\nb,林涛,销售部,是\n",
		"names":   "工号,姓名,部门,部门主管\na,李雷,销售部,林涛\nb,林涛,销售部,无\n",
	} {
		d := engine.Tenant(name).Directory
		load(t, d, content)
		holds(t, d, `
{id:销售部,name:销售部,leader:b}
{id:a,name:李雷,departments:[销售部]}
{id:b,name:林涛,departments:[销售部]}`)
	}
}

func workbook(t testing.TB, sheets map[string][][]any, touch func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	for name, rows := range sheets {
		enginetest.Must(book.NewSheet(name))(t)
		for i, row := range rows {
			enginetest.Check(t, book.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
		}
	}
	if touch != nil {
		enginetest.Check(t, touch(book))
	}
	return enginetest.Must(book.WriteToBuffer())(t).String()
}

func TestAWorkbookIsReadAsItIsShown(t *testing.T) {
	d := enginetest.Open(t).Directory
	report := load(t, d, workbook(t, map[string][][]any{
		"花名册": {
			{"员工花名册"}, {}, {"一级部门", "二级部门", "工号", "姓名", "入职日期"},
			{"总部", "研发", 7, "李雷", 46027}, {nil, nil, 202601050001, "韩梅梅"}, {nil, nil, "1790000000000000123", "林涛"},
		},
		"部门":  {{"名称", "上级部门", "负责人"}, {"总部", nil, "林涛"}, {"研发", "总部", "007"}},
		"old": {{"id"}, {"left"}},
	}, func(book *excelize.File) error {
		padded, date := enginetest.Must(book.NewStyle(&excelize.Style{CustomNumFmt: new("000")}))(t), enginetest.Must(book.NewStyle(&excelize.Style{NumFmt: 14}))(t)
		return errors.Join(book.SetCellStyle("花名册", "C4", "C4", padded), book.SetCellStyle("花名册", "E4", "E4", date),
			book.MergeCell("花名册", "A4", "A6"), book.MergeCell("花名册", "B4", "B5"), book.SetSheetVisible("old", false))
	}))
	holds(t, d, `
{id:总部,name:总部,leader:1790000000000000123}
{id:总部/研发,name:研发,parent:总部,leader:007}
{id:007,name:李雷,departments:[总部/研发],properties:{入职日期:2026-01-05}}
{id:1790000000000000123,name:林涛,departments:[总部]}
{id:202601050001,name:韩梅梅,departments:[总部/研发]}`)
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0].Message, `"old" is hidden`) {
		t.Errorf("the warnings are %v", report.Warnings)
	}
}

func TestAWrongFileSaysWhereAndChangesNothing(t *testing.T) {
	d := enginetest.Open(t).Directory
	enginetest.Check(t, d.PutUsers(t.Context(), flow.User{ID: "007"}))
	rounded := workbook(t, map[string][][]any{"Staff": {{"name", "id"}, {"Ann", "a"}, {"Bob", 1.79e18}}}, func(book *excelize.File) error {
		return book.SetCellStyle("Staff", "B3", "B3", enginetest.Must(book.NewStyle(&excelize.Style{NumFmt: 1}))(t)) // which shows 19 digits
	})
	for content, says := range map[string]string{
		rounded:                                    `sheet "Staff", row 3, column B (id): a spreadsheet has rounded this to 1.79E+18`,
		"id,name\na,Ann\n1.79E+18,Bob":             "row 3, column A (id): a spreadsheet has rounded this to 1.79E+18",
		"id,name\n7,Ann":                           "row 2, column A (id): 7 is probably 007",
		"id,name\na,Ann\n\na,Bob":                  `row 4, column A (id): "a" is also in row 2`,
		"id,dept,部门主管\na,X,b\nb,X,a":               "row 3, column C (部门主管): a department has one leader",
		"id,dept,部门主管\n1,X,1":                      "could be a yes or no",
		"id,name\n,Ann":                            "row 2, column A (id): the id is missing",
		"id,name\na,Lee, Ann":                      "row 2, column C: the row has more cells",
		"id,name\na,\"Ann\nb,Bob":                  "line 2 has a quotation mark",
		"id,manager\na,b\nb,a":                     "row 2, column B (manager): user \"a\": they would be their own superior",
		"id,name,manager\na,Li,\nb,Li,\nc,Wu,Li":   `row 4, column C (manager): "Li" could be "a" or "b"`,
		"id,department\na,N/X\nb,S/X\nc,X":         `row 4, column B (department): "X" could be "N/X" or "S/X"`,
		"id,department\na,#N/A":                    "its formula has failed",
		"id,status\na,1":                           `row 2, column B (status): it is not clear what "1" means`,
		"id,email\na,nobody":                       "row 2, column B (email): ",
		"id,role,role\na,x,y":                      "column B has the same heading",
		"id,name,parent\nx,X,mars":                 `row 2, column C (parent): department "x": there is no department "mars"`,
		"部门：\n姓名,邮箱\n李雷,a@example.com":             "the heading of a column of ids",
		"id,name\n":                                "no rows below them",
		"\xD0\xCF\x11\xE0":                         "save it as .xlsx",
		rounded[:len(rounded)/2]:                   "not a readable xlsx",
		"id" + strings.Repeat(",x", 300) + "\na\n": "more than 200 columns",
	} {
		if _, err := roster.Import(t.Context(), d, "staff", []byte(content), roster.Options{}); !errors.As(err, new(*flow.Error)) || !strings.Contains(err.Error(), says) {
			t.Errorf("%.60q: got %v, want %s", content, err, says)
		}
	}
	holds(t, d, "{id:007}")
}

func TestAProblemCanBeTranslated(t *testing.T) {
	d := enginetest.Open(t).Directory
	texts := string(enginetest.Must(os.ReadFile("../web/src/locales/problems.en.ts"))(t))
	for content, want := range map[string]string{
		"工号,姓名\na,李雷\na,林涛":  "rosterTwice A 工号 a",
		"工号,邮箱\na,没有":        "badEmail B 邮箱 没有",
		"工号,直属上级\na,林涛":      "unlistedUser B 直属上级 林涛",
		"工号,部门,部门主管\na,X,林涛": "unlistedUser C 部门主管 林涛",
		"工号,姓名\n":            "rosterNoRows",
	} {
		report, err := roster.Import(t.Context(), d, "staff", []byte(content), roster.Options{DryRun: true})
		problems := report.Warnings
		if refusal, ok := errors.AsType[*flow.Error](err); ok {
			problems = refusal.Problems
		}
		if len(problems) != 1 {
			t.Fatalf("%q: got %v and %v", content, problems, err)
		}
		p := problems[0]
		got := strings.TrimSpace(strings.Join([]string{p.Code, p.Params["column"], p.Params["heading"], p.Params["first"]}, " "))
		if got != want || !strings.Contains(texts, "  "+p.Code+":") {
			t.Errorf("%q: got %s, want %s with a text", content, got, want)
		}
	}
}

func TestAWorkbookThatUnzipsTooLargeIsRefusedUnread(t *testing.T) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	enginetest.Must(archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: roster.MaxUnzippedBytes + 1}))(t)
	enginetest.Check(t, archive.Close())
	enginetest.Refused(roster.Import(t.Context(), enginetest.Open(t).Directory, "staff", content.Bytes(), roster.Options{}))(t, flow.ErrLimit)
}

func TestAWorkbookOfTooManyRowsIsRefusedBeforeItsEnd(t *testing.T) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for name, text := range map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Staff" id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Target="staff.xml"/></Relationships>`,
		"xl/staff.xml":               "<worksheet>" + strings.Repeat("<row><c><v>1</v></c></row>", flow.MaxSyncEntries+1) + "</damaged>",
	} {
		enginetest.Must(fmt.Fprint(enginetest.Must(archive.Create(name))(t), text))(t)
	}
	enginetest.Check(t, archive.Close())
	enginetest.Refused(roster.Import(t.Context(), enginetest.Open(t).Directory, "staff", content.Bytes(), roster.Options{}))(t, flow.ErrLimit)
}

func TestANameThatOthersGaveUpMeansTheOneWhoKeptIt(t *testing.T) {
	d := enginetest.Open(t).Directory
	load(t, d, "id,name\na,New hire\nb,New hire\nc,New hire\n")
	load(t, d, "id,name,manager\na,Ann,New hire\nb,NEW HIRE,\nc,Cy,Ann\n")
	for id, want := range map[string]string{"a": "b", "c": "a"} {
		if got := enginetest.Must(d.User(t.Context(), id))(t).ReportsTo; got != want {
			t.Errorf("%s reports to %q, want %q", id, got, want)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add(enginetest.Must(os.ReadFile("testdata/staff.csv"))(f))
	f.Add([]byte("name,parent,leader\nhq,,a\nit,hq,\nhq/x,,\n"))
	f.Add([]byte("id;dept;isleader;manager\na;x/y;yes;b \"c\"\n"))
	d := enginetest.Open(f).Directory
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, err := roster.Import(t.Context(), d, "staff", content, roster.Options{DryRun: true}); err != nil && !errors.As(err, new(*flow.Error)) {
			t.Error(err)
		}
	})
}

// BenchmarkImport imports 50,000 people in 1,000 departments into an empty directory.
func BenchmarkImport(b *testing.B) {
	rows, text := [][]any{{"工号", "姓名", "邮箱", "部门", "角色", "工位"}}, bytes.NewBufferString("工号,姓名,邮箱,部门,角色,工位\n")
	for i := range 50_000 {
		row := []any{fmt.Sprintf("%06d", i), fmt.Sprint("张", i), fmt.Sprint(i, "@example.com"), fmt.Sprint("总部/", i%1000), fmt.Sprint("r", i%20), i}
		rows = append(rows, row)
		fmt.Fprintf(text, "%v,%v,%v,%v,%v,%v\n", row...)
	}
	engine, tenants := enginetest.Open(b), 0
	for name, content := range map[string]string{"csv": text.String(), "xlsx": workbook(b, map[string][][]any{"Staff": rows}, nil)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				tenants++
				enginetest.Must(roster.Import(b.Context(), engine.Tenant(fmt.Sprint(tenants)).Directory, name, []byte(content), roster.Options{}))(b)
			}
		})
	}
}
