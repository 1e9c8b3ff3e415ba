; A minimum and a maximum that start equal get a tournament each, despite the `else`.

declare void @use(i32)
declare i32 @secc.private_input(i32, i1)

define i32 @secc.start(i64 %n) {
entry:
  %start = call i32 @secc.private_input(i32 0, i1 true)
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %low = phi i32 [ %start, %entry ], [ %low.next, %body ]
  %high = phi i32 [ %start, %entry ], [ %high.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %x = call i32 @secc.private_input(i32 0, i1 true)
  %below = icmp slt i32 %x, %low
  %above = icmp sgt i32 %x, %high
  %low.next = select i1 %below, i32 %x, i32 %low
  %raised = select i1 %above, i32 %x, i32 %high
  %high.next = select i1 %below, i32 %high, i32 %raised
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  call void @use(i32 %low)
  ret i32 %high
}
; CHECK: body:
; CHECK-NOT: icmp s{{.*}} i32
; CHECK-COUNT-2: call {{.*}} @tournament.push
