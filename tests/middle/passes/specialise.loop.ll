; A loop and a call on constants are run.

declare void @secc.exit(i32)

define internal i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define void @secc.start() {
entry:
  br label %loop
loop:
  %power = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = call i32 @twice(i32 %power)
  %again = icmp slt i32 %next, 5
  br i1 %again, label %loop, label %end
end:
  call void @secc.exit(i32 %next)
  ret void
}
; CHECK-NOT: {{@twice|phi}}
; CHECK: @secc.exit(i32 8)
