provider "capacity" {
  alias  = "ci"
  region = "us-east-1"

  assume_role_with_web_identity {
    role_arn                = "arn:aws:iam::222222222222:role/ci"
    web_identity_token_file = "/var/run/secrets/ci/token"
  }

  assume_role {
    role_arn = "arn:aws:iam::111111111111:role/capacity"
  }
}
