resource "aws_subnet" "private" {
  count = 1

  vpc_id            = "vpc-0123456789abcdef0"
  availability_zone = "us-east-1a"
  cidr_block        = "10.0.0.0/20"
}
