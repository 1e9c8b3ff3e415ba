; What a `break` copies is stopped at the exit instead, and can then be a tournament.

declare i32 @secc.private_input(i32, i1)

declare i32 @secc.update.i32i1i32i32i32(i1, i32, i32, i32) nounwind willreturn memory(none)

define i32 @secc.start(i64 %n) {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %runs = phi i1 [ true, %entry ], [ %runs.next, %body ]
  %least = phi i32 [ 1000, %entry ], [ %least.next, %body ]
  %copy = phi i32 [ 0, %entry ], [ %copy.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %x = call i32 @secc.private_input(i32 0, i1 true)
  %ends = icmp eq i32 %x, 0
  %leaves = select i1 %ends, i1 %runs, i1 false
  %runs.next = select i1 %ends, i1 false, i1 %runs
  %copy.next = call i32 @secc.update.i32i1i32i32i32(i1 %leaves, i32 %least, i32 %copy, i32 0)
  %less = icmp slt i32 %x, %least
  %least.next = select i1 %less, i32 %x, i32 %least
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret i32 %copy
}
; CHECK-NOT: %copy = phi
; CHECK: body:
; CHECK-NOT: icmp slt i32 %x
; CHECK: call {{.*}} @tournament.push
