package roster

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// meaning is what a column holds. Where that is a field of a user or department, it is the field's name.
type meaning string

const (
	ofID          meaning = "id"
	ofName        meaning = "name"
	ofFirstName   meaning = "firstName"
	ofLastName    meaning = "lastName"
	ofEmail       meaning = "email"
	ofLanguage    meaning = "language"
	ofDepartments meaning = "departments"
	ofReportsTo   meaning = "reportsTo"
	ofRoles       meaning = "roles"
	ofGroups      meaning = "groups"
	ofPosts       meaning = "posts"
	ofStatus      meaning = "status"
	ofActive      meaning = "active"
	ofDisabled    meaning = "disabled"
	ofLeads       meaning = "leadsDepartment"
	ofParent      meaning = "parent"
	ofLeader      meaning = "leader"
	ofProperty    meaning = "property"
	ofNothing     meaning = "ignored"
)

// levels are the columns that spell out the path of a department, from the top.
var levels = []meaning{"department1", "department2", "department3", "department4", "department5"}

// vocabulary holds the headings of each meaning, in plain form. Where a sheet has two of them, the earlier one counts.
type vocabulary map[string]term

type term struct {
	meaning meaning
	rank    int
}

func newVocabulary(headings map[meaning]string) vocabulary {
	v := vocabulary{}
	for m, words := range headings {
		for rank, word := range strings.Fields(words) {
			v[word] = term{m, rank}
		}
	}
	return v
}

var peopleHeadings = newVocabulary(map[meaning]string{
	ofID: "userid 用户id 员工userid username login loginname account 账号 帐号 登录账号 登录名 用户账号 用户名 " +
		"employeeid employeenumber employeeno staffid staffnumber staffno 工号 员工工号 员工编号 员工id 用户编号 人员编号 id 编号",
	ofName:      "name fullname displayname employeename 姓名 员工姓名 用户姓名 名字 用户昵称 昵称",
	ofFirstName: "firstname givenname 名",
	ofLastName:  "lastname surname familyname 姓",
	ofEmail:     "email emailaddress workemail mail 邮箱 企业邮箱 工作邮箱 电子邮箱 用户邮箱 电子邮件 邮件",
	ofLanguage:  "language 语言",
	ofDepartments: "departmentid departmentids deptid departmentcode 部门id 部门编号 部门编码 departmentpath 部门路径 " +
		"department departments dept departmentname 部门 所属部门 所在部门 部门名称",
	levels[0]: "department1 level1department 一级部门 1级部门",
	levels[1]: "department2 level2department 二级部门 2级部门",
	levels[2]: "department3 level3department 三级部门 3级部门",
	levels[3]: "department4 level4department 四级部门 4级部门",
	levels[4]: "department5 level5department 五级部门 5级部门",
	ofReportsTo: "managerid supervisorid 上级工号 上级账号 直属上级工号 直属主管工号 " +
		"reportsto manager linemanager supervisor superior 直属上级 直接上级 直属主管 直属领导 汇报对象 上级",
	ofRoles:    "roles role 角色",
	ofGroups:   "groups group 用户组 分组 群组",
	ofPosts:    "posts post position positions jobtitle 岗位 职位 职务",
	ofStatus:   "status accountstatus employmentstatus 状态 账号状态 帐号状态 员工状态 在职状态",
	ofActive:   "active enabled isactive 启用 是否启用 是否在职",
	ofDisabled: "disabled inactive 禁用 停用 是否禁用 是否停用 是否离职",
	ofLeads:    "isleader isdepartmentleader leadsdepartment 是否部门主管 是否此部门主管 是否部门负责人 是否负责人 是否主管",
	ofLeader:   "departmentleader departmenthead 部门负责人 部门主管 部门经理 部门领导",
})

var departmentHeadings = newVocabulary(map[meaning]string{
	ofID:     "departmentid deptid departmentcode 部门id 部门编号 部门编码 id code 编号 编码",
	ofName:   "departmentname deptname 部门名称 name 名称 departmentpath 部门路径 department 部门",
	ofParent: "parentid parentdepartmentid 上级部门id 上级部门编号 上级部门编码 父部门id parent parentdepartment 上级部门 父部门",
	ofLeader: "leaderid 负责人工号 负责人账号 leader departmentleader head manager 负责人 部门负责人 部门主管 主管",
})

var (
	remark = regexp.MustCompile(`\(.*\)|\[.*\]|【.*】`)
	// secret finds the headings of what must not become a property, which is stored as it is.
	secret = regexp.MustCompile(`password|passwd|pwd|密码|口令`)
)

// plain reduces a heading such as "*E-mail (required)", or a word in a cell, to its letters and digits in lower case.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, remark.ReplaceAllString(norm.NFKC.String(text), ""))
}

// choices gives the answer that each of some words stands for.
func choices[T comparable](words map[T]string) map[string]T {
	answers := map[string]T{}
	for answer, list := range words {
		for word := range strings.FieldsSeq(list) {
			answers[word] = answer
		}
	}
	return answers
}

var (
	yesOrNo = choices(map[bool]string{true: "yes y true 1 是", false: "no n false 0 否"})
	// A status of 0 or 1 is not among these, since systems disagree on which is which.
	disabledByStatus = choices(map[bool]string{
		false: "active enabled employed probation onleave 在职 正常 启用 正式 试用 试用期 实习 待离职 已激活",
		true:  "disabled inactive left terminated resigned retired 离职 已离职 禁用 已禁用 停用 已停用 退休",
	})
	languages = choices(map[string]string{
		"en": "en enus engb english 英文 英语",
		"zh": "zh zhcn zhhans chinese 中文 简体中文 汉语",
	})
)
