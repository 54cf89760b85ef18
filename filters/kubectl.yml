description: "kubectl: the first 60 lines, and every row that is not healthy (not run against a cluster)"
commands: ['^kubectl\b']
data: ['^kubectl (.* )?(describe|explain|diff|kustomize|config view)\b', '^kubectl .* (-o|--output)[= ]?(name|(go-)?template|custom-columns)', '^kubectl .* --raw\b']
keep:
  - '^(Error from server|error: )'
  # A pod's status can be any reason, so it goes by READY: columns are three spaces apart or more.
  - '   (\d+)/(?!\1 )\d+ {3,}(?! |Completed )'
  # A daemon set's or replica set's DESIRED, CURRENT and READY.
  - '^(\S+ {3,}){1,2}(\d+) {3,}\d+ {3,}(?!\2 )\d+ {3,}'
  - '   (Pending|NotReady|Terminating|Unknown|Failed|Lost|Warning|False|Degraded)(,SchedulingDisabled)?   '
plain: ['\s(Running|Completed)\s{2}', ' (unchanged|configured|created)$']
head: 60
tail: 40
examples:
  - command: kubectl get pods
    input: |
      NAME     READY   STATUS             RESTARTS   AGE
      cart-1   0/1     CrashLoopBackOff   4          2m
    output: |
      NAME     READY   STATUS             RESTARTS   AGE
      cart-1   0/1     CrashLoopBackOff   4          2m
