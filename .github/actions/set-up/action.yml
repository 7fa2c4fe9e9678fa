name: Set up
description: Node, the npm packages, and a system on which Chromium's sandbox can start.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 24
        cache: npm
    - run: npm ci
      shell: bash
    # Ubuntu gives user namespaces only to programs that have an AppArmor profile.
    - if: runner.os == 'Linux'
      run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
