package sourcetest

import (
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
)

// GitEnv returns the variables under which git ignores the user's
// configuration and can commit.
func GitEnv() []string {
	return []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Git serves the repositories below root with git's own HTTP backend.
func Git(root string) (http.Handler, error) {
	git, err := exec.LookPath("git")
	env := append(GitEnv(), "GIT_PROJECT_ROOT="+root, "GIT_HTTP_EXPORT_ALL=1",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=uploadpack.allowAnySHA1InWant", "GIT_CONFIG_VALUE_0=true")
	return &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: env}, err
}
