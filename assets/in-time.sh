#!/bin/sh
# in-time.sh NAME COMMAND...: gc abandons a fix after 60 s, so a longer one goes on in the background.
job=$GC_CITY_PATH/.gc/runtime/packs/ast-lens/$1
shift
mkdir -p "$(dirname "$job")"
if [ -f "$job.exit" ] || ! kill -0 "$(cat "$job.pid" 2>/dev/null)" 2>/dev/null; then
  rm -f "$job.exit"
  nohup sh -c '"$@"; echo $? >"$0.tmp"; mv "$0.tmp" "$0.exit"' "$job" "$@" </dev/null >"$job.log" 2>&1 &
  echo $! >"$job.pid"
fi

deadline=$(($(date +%s) + ${AST_LENS_FIX_SECONDS:-45}))
until [ -f "$job.exit" ]; do
  if [ "$(date +%s)" -ge "$deadline" ]; then
    echo "this goes on in the background, with its output in $job.log; run gc doctor --fix again in a minute"
    exit 1
  fi
  sleep 0.2
done
cat "$job.log"
exit "$(cat "$job.exit")"
