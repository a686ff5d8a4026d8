# yaml-language-server: $schema=marathon.schema.json
# Run it with `marathon run marathon.yaml`. The fields are the flags of that command, and a flag wins over this file.

command: [COMMAND]

# A few faults, for quick rounds. `marathon` is the whole benchmark.
schedule: short

# Each tool call costs this much of the world's time, so the same agent gets the same score on any machine.
# Once the agent asks a model, `measured` charges the time that it really takes.
think-time: 1s
