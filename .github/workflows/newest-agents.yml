# The agents' formats drift. A failure here means that a new release needs a look, and not that a commit broke.
name: Newest agents

on:
  schedule:
    - cron: '23 4 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  peers:
    strategy:
      fail-fast: false
      matrix:
        # Folders of e2e/peers.
        agent:
          - ares
          - claude-code
          - codetether
          - codex
          - enact
          - langgraph
          - langgraph-postgres
          - langgraph-server
          - mobius
          - openai-agents
        include:
          # The tests install these themselves only when they run as root.
          - agent: codetether
            debian: libasound2-dev libprotobuf-dev libssl-dev pkg-config protobuf-compiler
          - agent: langgraph-postgres
            debian: postgresql openssl
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - if: matrix.debian
        run: |
          sudo apt-get update
          sudo apt-get install -y ${{ matrix.debian }}
      - run: npm run test:peers -- e2e/peers/${{ matrix.agent }}/
        env:
          STEPBACK_TEST_NEWEST: '1'
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: peers-results-${{ matrix.agent }}
          path: test-results
          if-no-files-found: ignore
