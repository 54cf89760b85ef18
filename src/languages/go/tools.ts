// How to get the user's Go programs.
export const INSTALL_GO = "get Go from https://go.dev/dl";
export const INSTALL_GOPLS = "run `go install golang.org/x/tools/gopls@latest`";
