resource "capacity_share" "launch" {
  name             = "launch"
  reservation_arns = [capacity_block.launch.arn]
  principals       = ["222222222222"]
}
