// Package upgradetest holds a database that the first version wrote, and checks that this one opens it and carries on.
package upgradetest
