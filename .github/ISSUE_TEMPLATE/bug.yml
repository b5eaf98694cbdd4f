name: Bug report
description: Something bought, measured, judged or said the wrong thing.
labels: [bug]
body:
  - type: markdown
    attributes:
      value: >-
        This issue is public. Remove any account IDs, tags and prices that you would rather not show.
        Do not attach a state file or a whole plan, since both hold secrets in clear text.
        If the fault could be used against someone, follow SECURITY.md instead.
  - type: dropdown
    id: money
    attributes:
      label: Did money or capacity move?
      options:
        - "No"
        - Something was bought that I did not expect
        - Something was cancelled or given back that I did not expect
        - The gate allowed a plan that it should have denied
        - A floor was too high
        - I cannot tell
    validations:
      required: true
  - type: textarea
    id: steps
    attributes:
      label: What you did
      description: The commands, and the smallest configuration, settings or rows of usage that show it.
    validations:
      required: true
  - type: textarea
    id: result
    attributes:
      label: What happened, and what you expected
      description: Paste the whole message. An error from AWS ends with its request ID; please keep that.
    validations:
      required: true
  - type: dropdown
    id: where
    attributes:
      label: Where it ran
      options:
        - Real AWS
        - The sandbox
        - Neither, such as the gate or a floor from a file
    validations:
      required: true
  - type: textarea
    id: versions
    attributes:
      label: Versions
      description: The output of `capacity --version`, and of `terraform version` or `tofu version`.
      render: text
    validations:
      required: true
  - type: textarea
    id: log
    attributes:
      label: Log
      description: >-
        For the provider, run again with `TF_LOG=debug`, and paste the lines that have `AWS ` or `Decision`.
        Those lines have tags and account IDs, and no keys or tokens.
      render: text
