capacity sandbox --listen 127.0.0.1:4599 --scenario fleet &
