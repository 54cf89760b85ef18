description: "kubectl: the first 60 lines, and every row that is not healthy (not run against a cluster)"
commands: ['^kubectl\b']
data: ['^kubectl (.* )?(describe|explain|diff|kustomize|config view)\b', '^kubectl .* (-o|--output)[= ]?(name|go-template|custom-columns)']
keep:
  - '^(Error from server|error: )'
  - '\s(CrashLoopBackOff|ImagePullBackOff|ErrImagePull|OOMKilled|Evicted|Pending|NotReady|Terminating|Unknown|Warning|Init:\S+|\w*Error)\s{2}'
  - '\s0/\d+\s+Running\s'
plain: ['\s(Running|Completed)\s{2}', ' (unchanged|configured|created)$']
head: 60
tail: 40
examples:
  - command: kubectl get pods
    input: |
      NAME    READY   STATUS             RESTARTS   AGE
      cart-1  0/1     CrashLoopBackOff   4          2m
    output: |
      NAME    READY   STATUS             RESTARTS   AGE
      cart-1  0/1     CrashLoopBackOff   4          2m
