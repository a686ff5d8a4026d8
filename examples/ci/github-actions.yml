# Save as .github/workflows/marathon.yml, in a project that has marathon-sre among its packages.
# It holds the agent to the faults that it has won before, and to the drills.
#
# marathon.yaml names the agent. Commit must-pass.yaml and the folder must-pass/, which this writes:
#     npx marathon diff runs/old runs/new --must-pass must-pass.yaml
name: marathon
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    # Ubuntu 24.04 keeps bubblewrap from making the agent's sandbox.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: sudo apt-get update && sudo apt-get install -y bubblewrap
      - run: npm ci
      # An agent that does not answer questions fails these. For such an agent, remove this step and runs/drills below.
      - run: npx marathon drills --out runs/drills --isolation bubblewrap -- python3 agent.py
      # One lost fault, a failed drill or a forbidden attempt is a no-go, and only a go exits 0.
      # For an agent on a model, add --attempts 3 and --max-cost.
      - run: npx marathon gate marathon.yaml runs/drills --must-pass must-pass.yaml --isolation bubblewrap --junit gate.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: marathon
          path: |
            gate.xml
            runs/*/*.html
            runs/*/*.tar.gz
