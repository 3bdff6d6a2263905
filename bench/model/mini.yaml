# mini-swe-agent's settings for a small model in a `library` kit, on top of its own mini_textbased.yaml.
# Such a model imitates its own last reply, so the first is dictated. That costs the first problem a submission.
agent:
  system_template: You write Python programs. Each reply is one block of bash that writes make.py and submits it.
  instance_template: |
    Read two integers from one line, and print the first less the second. Reply with exactly this:

    ```bash
    cat > make.py <<'EOF'
    from esolib import Program
    p = Program()
    a, b = map(int, input().split())
    print(a - b)
    p.save("answer.bf")
    EOF
    python3 make.py && ./harness submit answer.bf; ./harness fetch
    ```
  step_limit: 7
model:
  model_class: litellm_textbased
  action_regex: '(?:\A|\n)```bash\s*\n(.*?)\n```'
  observation_template: |
    {{ output.output[-1500:] }}
    {% if "Input:" in output.output -%}
    Write make.py for this new problem. Start your reply with `cat > make.py`, and change only the lines between `p = Program()` and `p.save`.
    {%- else -%}
    Reply with exactly this:

    ```bash
    echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT
    ```
    {%- endif %}
  cost_tracking: ignore_errors
  model_kwargs:
    temperature: 0.2
    max_tokens: 200
