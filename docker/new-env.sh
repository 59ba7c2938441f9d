#!/bin/sh
# Prints fresh secrets for compose.yaml:  docker/new-env.sh SHOW_FOLDER > docker/.env
set -eu
echo "SHOW_FOLDER=$(cd "${1:?Give the folder that holds show.toml}" && pwd)"
for name in MAKOLET_AIRFLOW_PASSWORD POSTGRES_PASSWORD REDIS_PASSWORD MAKOLET_CHATTERBOX_TOKEN; do
  echo "$name=$(openssl rand -hex 16)"
done
echo "JWT_SECRET=$(openssl rand -hex 48)"
echo "FERNET_KEY=$(openssl rand -base64 32 | tr '+/' '-_')"
