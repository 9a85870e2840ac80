# A pod for each shard. One that replaces a failed or evicted pod resumes its shard.
apiVersion: batch/v1
kind: Job
metadata:
  name: trapline-shards
spec:
  completionMode: Indexed
  completions: 3 # the same as SHARDS, below
  parallelism: 3
  backoffLimitPerIndex: 3
  # A shard has one writer, so a new pod waits until the old one has ended.
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      # An eviction is not the shard's fault, and uses up none of its tries.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # A failed gate or bad settings would only fail again.
      - action: FailIndex
        onExitCodes:
          containerName: runner
          operator: In
          values: [1, 2]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
      initContainers:
        - name: engine
          image: docker:28-dind
          # A sidecar: ready before the runner starts, and stopped after it ends.
          restartPolicy: Always
          # With dockerd as the first word, the image opens no TCP port.
          args: [dockerd, --host=unix:///run/engine/docker.sock, --group=1000]
          securityContext:
            privileged: true
          startupProbe:
            exec:
              command: [docker, --host=unix:///run/engine/docker.sock, info]
            periodSeconds: 2
            timeoutSeconds: 10
            failureThreshold: 60
          # The trials run in this container, so size it by `jobs`.
          resources:
            requests: {cpu: "2", memory: 10Gi, ephemeral-storage: 20Gi}
          volumeMounts:
            - {name: socket, mountPath: /run/engine}
            - {name: images, mountPath: /var/lib/docker}
      containers:
        - name: runner
          image: registry.example.com/trapline-runner:0.1.0
          command:
            - sh
            - -ec
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              run=/results/shard-$shard
              if [ -e "$run/run.json" ]; then
                exec trapline resume "$run" --retry-ungraded
              fi
              exec trapline run --config /etc/trapline/trapline.toml --sandbox docker \
                --shard "$shard/$SHARDS" --run-dir "$run"
          env:
            - {name: SHARDS, value: "3"}
            - {name: DOCKER_HOST, value: "unix:///run/engine/docker.sock"}
          envFrom:
            - secretRef: {name: trapline-keys}
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            runAsGroup: 1000
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          volumeMounts:
            - {name: socket, mountPath: /run/engine}
            - {name: settings, mountPath: /etc/trapline, readOnly: true}
            - {name: results, mountPath: /results}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: socket, emptyDir: {}}
        - {name: images, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: settings, configMap: {name: trapline-settings}}
        - {name: results, persistentVolumeClaim: {claimName: trapline-results}}
