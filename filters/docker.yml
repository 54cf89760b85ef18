description: "Docker: build steps, the error report and failed containers, without layer progress (not run against an engine)"
commands: ['^(docker|podman|docker-compose)\b']
data:
  - '^(docker|podman) (\w+ )?(inspect|config|save|export)\b'
  - '^(docker|podman)-compose config\b'
  - '^(docker|podman) .*--format\b'
keep: ['^#\d+ (ERROR|WARN): ', '   ((Exited|Restarting) \((?!0\))-?\d+\) |Up [^(]+\((unhealthy|health: starting|Paused)\)|(Dead|Created)   )']
sections:
  - { from: '^(------$|\S*(Docker|Container)file\S*:\d+$|ERROR: failed to )', until: '^#\d+ ' }
drop:
  - '^#\d+ (sha256:|extracting |resolve |transferring |DONE\b|CACHED$|\.\.\.$)'
  - '^ ?[0-9a-f]{12}:? (Pulling fs|Waiting|Downloading|Verifying|Download complete|Extracting|Pull complete|Already exists|Preparing|Pushed|Layer already)'
head: 40
tail: 40
examples:
  - command: docker build .
    input: |
      #5 [2/2] RUN make
      #4 DONE 0.1s
      ------
       > [2/2] RUN make:
      0.2 /bin/sh: make: not found
      ------
    output: |
      #5 [2/2] RUN make
      ------
       > [2/2] RUN make:
      0.2 /bin/sh: make: not found
      ------
