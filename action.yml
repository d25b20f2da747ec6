name: hugo-webmcp
description: Add WebMCP tools to a built site, and verify them in Chromium.
branding:
  icon: check-circle
  color: purple

inputs:
  commands:
    description: What to run, in order, of build and verify. Empty only puts hugo-webmcp on PATH.
    default: build verify
  site:
    description: The built folder, from the workspace. For verify alone it may be a URL.
    default: public
  source:
    description: The folder that holds Hugo's config and webmcp.toml.
    default: .
  base-url:
    description: The site's public URL, if Hugo was given another than its config names.
    default: ""
  tokens:
    description: Origin-trial tokens, separated by commas.
    default: ""
  strict:
    description: Fail on warnings too (true or false). Empty leaves it to the config.
    default: ""

runs:
  using: composite
  steps:
    # The action builds the commit that it was checked out at, so it works from any clone or fork.
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Install hugo-webmcp
      shell: bash
      run: |
        bin=$RUNNER_TEMP/hugo-webmcp-bin
        go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$bin/" ./cmd/hugo-webmcp
        echo "$bin" >> "$GITHUB_PATH"
    - name: Run hugo-webmcp
      shell: bash
      env:
        COMMANDS: ${{ inputs.commands }}
        SITE: ${{ inputs.site }}
        HUGO_WEBMCP_SOURCE: ${{ inputs.source }}
        BASE_URL: ${{ inputs.base-url }}
        TOKENS: ${{ inputs.tokens }}
        STRICT: ${{ inputs.strict }}
      run: |
        [ -z "$BASE_URL" ] || export HUGO_WEBMCP_BASE_URL=$BASE_URL
        [ -z "$TOKENS" ] || export HUGO_WEBMCP_TOKEN=$TOKENS
        [ -z "$STRICT" ] || export HUGO_WEBMCP_STRICT=$STRICT
        for command in $COMMANDS; do
          case $command in
          build | verify) hugo-webmcp "$command" -- "$SITE" ;;
          *) echo "The input commands takes build and verify only." >&2 && exit 2 ;;
          esac
        done
