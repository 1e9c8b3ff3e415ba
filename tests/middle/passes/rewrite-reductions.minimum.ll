; A minimum becomes a tournament, so no iteration compares with the one before.

declare i32 @secc.private_input(i32, i1)

define i32 @secc.start(i64 %n) {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %least = phi i32 [ 1000, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %x = call i32 @secc.private_input(i32 0, i1 true)
  %less = icmp slt i32 %x, %least
  %next = select i1 %less, i32 %x, i32 %least
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret i32 %least
}
; CHECK: body:
; CHECK-NOT: icmp slt i32
; CHECK: call {{.*}} @tournament.push
