package server

import (
	"errors"
	"net/http"
	"time"

	"github.com/assent-bpm/assent/flow"
)

// deviceCookieLifetime is as long as browsers allow. The server forgets a browser sooner.
const deviceCookieLifetime = 400 * 24 * time.Hour

type signInMethods struct {
	OIDC  string      `json:"oidc,omitempty" doc:"Where to send the browser, with next set to the path to come back to."`
	Setup bool        `json:"setup" doc:"There is no administrator yet."`
	Demo  []person    `json:"demo,omitempty" doc:"Those who can be picked without a password."`
	Host  *hostSignIn `json:"host,omitempty" doc:"The application that mounts this server signs people in, and no password is taken here."`
}

type hostSignIn struct {
	Page string `json:"page,omitempty" doc:"Where to send the browser, with next set to the path to come back to."`
}

func noPasswords() error {
	return flow.ErrForbidden.Refuse("people sign in to the application that this server is part of, and not here")
}

type credentials struct {
	Tenant      string `json:"tenant,omitempty"`
	User        string `json:"user"`
	Password    string `json:"password"`
	NewPassword string `json:"newPassword,omitempty" doc:"Takes the place of the password. One that someone else set is refused without it, with the code needsOwnPassword."`
}

type demoChoice struct {
	User string `json:"user"`
}

func signIn(r resource) {
	r = r.openTo(anyone)
	view(r.at("GET /sign-in", "getSignInMethods", "Tell how someone can sign in here"),
		func(c *call, _ none) (methods signInMethods, err error) {
			if c.server.oidc != nil {
				methods.OIDC = c.server.prefix + oidcRoot
			}
			if c.server.takesPasswords() {
				methods.Setup, err = c.Accounts.NeedsSetup(c.ctx)
			} else {
				methods.Host = &hostSignIn{c.server.hostPage}
			}
			if err == nil && c.server.servesDemo(c.request) {
				methods.Demo, err = c.demoPeople()
			}
			return methods, err
		})
	handle(r.at("POST /sign-in", "signIn", "Sign in with a password"),
		func(c *call, _ none, body credentials) (account, error) {
			if !c.server.takesPasswords() {
				return account{}, noPasswords()
			}
			session, err := c.signIn(body)
			if errors.Is(err, flow.ErrForbidden) {
				c.logger.InfoContext(c.ctx, "a sign-in failed", "from", c.server.source(c.request)) // what was typed may be a password
				return account{}, newProblem(http.StatusUnauthorized, kindUnauthenticated, "%v", err)
			}
			return c.begin(session, err)
		})
	handle(r.at("POST /sign-in/demo", "signInToDemo", "Become one of the demo's people"),
		func(c *call, _ none, body demoChoice) (account, error) {
			if !c.server.servesDemo(c.request) {
				return account{}, flow.ErrForbidden.Refuse("the demo's people exist only with --demo, on loopback, and not through a proxy")
			}
			return c.begin(c.Accounts.Open(c.ctx, body.User, flow.ByDemo))
		})
	handle(r.at("POST /setup", "setUp", "Make the first administrator, and sign in as them").creating(),
		func(c *call, _ none, setup flow.Setup) (account, error) {
			if !c.server.takesPasswords() {
				return account{}, noPasswords()
			}
			return c.begin(c.Accounts.SetUp(c.ctx, setup))
		})
	view(r.at("POST /sign-out", "signOut", "End this browser's session"),
		func(c *call, _ none) (none, error) {
			err := c.endSession()
			if err == nil {
				c.setCookie(sessionCookie, "", 0)
			}
			return none{}, err
		})
}

func (c *call) signIn(body credentials) (flow.Session, error) {
	accounts, current := c.Tenant(body.Tenant).Accounts, c.credentials(body.User, body.Password)
	if body.NewPassword == "" {
		return accounts.SignIn(c.ctx, current)
	}
	return accounts.ChangePassword(c.ctx, current, body.NewPassword)
}

func (c *call) credentials(user, password string) flow.Credentials {
	return flow.Credentials{User: user, Password: password, Address: c.server.source(c.request), Device: c.server.cookie(c.request, deviceCookie)}
}

// begin gives the browser a session that has just been opened, in place of any that it had.
func (c *call) begin(session flow.Session, err error) (account, error) {
	if err == nil {
		err = c.endSession()
	}
	if err != nil {
		return account{}, err
	}
	if c.setCookie(sessionCookie, session.Secret, 0); session.Device != "" {
		c.setCookie(deviceCookie, session.Device, deviceCookieLifetime)
	}
	c.logger.InfoContext(c.ctx, "someone signed in",
		"user", session.User.ID, "tenant", session.Tenant, "method", session.Method, "from", c.server.source(c.request))
	return accountOf(session), nil
}

func (c *call) endSession() error {
	if secret := c.server.cookie(c.request, sessionCookie); secret != "" {
		return c.server.engine.Accounts.SignOut(c.ctx, secret)
	}
	return nil
}

func (c *call) demoPeople() (people []person, _ error) {
	for query := (flow.UserQuery{State: flow.UserActive, Paging: flow.Paging{Limit: flow.MaxPageSize}}); ; {
		page, err := c.Directory.Users(c.ctx, query)
		for _, user := range page.Items {
			if user.Demo() {
				people = append(people, personOf(user))
			}
		}
		if query.After = page.Next; err != nil || page.Next == "" {
			return people, err
		}
	}
}
