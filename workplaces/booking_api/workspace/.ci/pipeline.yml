stages: [check, package, deploy]

check:
  stage: check
  script: [python3 ci/check.py]

package:
  stage: package
  only: [main]
  script: [tar czf venuebook.tgz venuebook vendor migrations config]
  artifacts: [venuebook.tgz]

deploy-staging:
  stage: deploy
  only: [main]
  script: [python3 -m venuebook.migrate apply /srv/staging/venuebook.db]

deploy-production:
  stage: deploy
  when: manual
  approvers: [ines, tobias]
  script: [python3 -m venuebook.migrate apply /srv/production/venuebook.db]
