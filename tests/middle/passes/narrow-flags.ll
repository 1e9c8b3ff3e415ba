; An `int` that is only 0 or 1 becomes a bit.

declare i32 @secc.private_input(i32, i1)

define i32 @secc.start(i64 %n) {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %found = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %x = call i32 @secc.private_input(i32 0, i1 true)
  %hit = icmp eq i32 %x, 7
  %next = select i1 %hit, i32 1, i32 %found
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret i32 %found
}
; CHECK: [[FLAG:%.*]] = phi i1 [ false, %entry ]
; CHECK: [[WIDE:%.*]] = zext i1 [[FLAG]] to i32
; CHECK: select i1 %hit, i1 true, i1 [[FLAG]]
; CHECK: ret i32 [[WIDE]]
